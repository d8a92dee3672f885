import numpy as np
from playwright.sync_api import expect

import flagpca
from flagpca.readers.images.image_set import read_images
from flagpca.readers.sources import Source, expand_sources
from tests.support import oracle
from tests.support.images import (
    create_files_of_all_formats,
    create_image,
    create_zip,
    encode_image,
    encode_netpbm,
    generate_mutations,
)


def upload_zip(reader, files):
    reader.page.set_input_files("[data-input=dataset]", {"name": "a.zip", "mimeType": "", "buffer": create_zip(files)})
    reader.wait_until_ready()


def test_the_page_reads_every_kind_of_image_as_a_terminal_does(reader):
    summary = reader.open().locate_slot("data-summary")
    faces = {
        f"s{index // 3}/{index}.pgm": encode_netpbm(np.asarray(create_image(index, (92, 112)))[..., 0], 255)
        for index in range(9)
    }
    upload_zip(reader, faces | {"README": "The faces"})
    oracle.assert_result(
        reader.get_results("data"), [oracle.vectorize_image(face, (67, 81)) for face in faces.values()]
    )
    expect(summary).to_contain_text("“README” was left out")

    files = create_files_of_all_formats()
    unsupported = {name: files.pop(name) for name in ("cmyk.jpeg", "jpeg.tiff")}
    unsupported["lab.tiff"] = encode_image(create_image(0).convert("LAB"), "TIFF")
    exact = {name: file for name, file in files.items() if not name.endswith(".jpeg")}  # JPEG decoders differ
    samples, notes, *_ = read_images(
        expand_sources([Source.from_bytes(*file) for file in exact.items()]), lambda *_: None
    )
    upload_zip(reader, exact)
    assert reader.get_results("data")["labels"] == [sample.label for sample in samples]
    rows = [sample.bitmap.pixels.ravel() / 256 for sample in samples]
    oracle.assert_result(
        reader.get_results("data"), rows, tolerance=2e-3
    )  # versions of Pillow round a resize differently
    for note in notes:
        expect(summary).to_contain_text(str(note))

    damaged = {
        f"{index}-{name}": content
        for name, file in files.items()
        for index, content in enumerate(generate_mutations(file, 5))
    }
    upload_zip(reader, damaged | unsupported)
    expect(summary).to_contain_text("each because it is truncated or damaged")
    expect(summary).to_contain_text("“cmyk.jpeg” could not be applied here")
    expect(summary).to_contain_text("“lab.tiff” was left out: its Lab colours")
    expect(summary).to_contain_text("“jpeg.tiff” was left out: its kind of TIFF compression")
    expect(reader.alert).to_be_empty()


def test_photos_shared_among_workers_give_the_same_result(reader, tmp_path):
    for seed in range(24):
        (tmp_path / f"{seed}.png").write_bytes(encode_image(create_image(seed, (90, 60))) + bytes(2_200_000))
    (tmp_path / "7.png").write_bytes(encode_image(create_image(7, (90, 60)))[:200])
    reader.page.add_init_script(
        "for (const key of ['hardwareConcurrency', 'deviceMemory']) Object.defineProperty(navigator, key, {value: 4})"
    )
    workers = []
    reader.open().page.on("worker", lambda worker: worker.url.startswith("blob:") and workers.append(worker))
    reader.page.set_input_files("[data-input=dataset]", sorted(tmp_path.iterdir()))
    expect(reader.locate_slot("data-summary")).to_contain_text("“7.png” was left out")
    actual, expected = reader.get_results("data"), flagpca.analyse(tmp_path)
    assert actual["labels"] == expected.labels
    assert len(workers) == 2
    np.testing.assert_allclose(np.array(actual["scores"])[:, :2], expected.scores[:, :2], atol=1e-6)
