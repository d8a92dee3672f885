"""Runs in Pyodide at build time: executes the lesson, and records which modules each stage imports."""

import sys
from importlib import import_module
from io import BytesIO
from typing import Any

STARTUP_MODULES = ("flagpca.browser.runtime.packs", "flagpca.browser.worker", "flagpca.maths.source_text")
LAST_STARTUP_CHAPTER = "flags"  # the chapters up to this one are in the snapshot


async def modules_by_stage() -> dict[str, set[str]]:
    """Return the names in `sys.modules` after each stage: start-up, each later chapter, jobs, readers and encodings."""
    for name in STARTUP_MODULES:
        import_module(name)
    from flagpca.chapters import BUILT_IN
    from flagpca.chapters.catalogue import build_outline
    from flagpca.datasets.flags import FlagStore
    from flagpca.datasets.thousand_genomes import GenomeStore
    from flagpca.drawing.scene import SLIDE_WIDTH
    from flagpca.lesson.chapter import FIGURES, PANELS
    from flagpca.lesson.session import Session

    stages: dict[str, set[str]] = {}
    startup_chapter_count = BUILT_IN.index(LAST_STARTUP_CHAPTER) + 1
    for chapter_count, name in enumerate(BUILT_IN, 1):
        outline = build_outline(BUILT_IN[: max(chapter_count, startup_chapter_count)])
        session = Session([FlagStore(_generate_flags), GenomeStore(_generate_genomes)], {}, outline)
        (await session.load_chapter(name)).prose(session.state)
        for part in (part for part, chapter in outline["parts"].items() if chapter == name):
            _ = FIGURES[part].draw(session.state, SLIDE_WIDTH) if part in FIGURES else PANELS[part].write(session.state)
        stages["start" if chapter_count <= startup_chapter_count else name] = set(sys.modules)
    import_module("flagpca.browser.runtime.packages")
    import_module("flagpca.lesson.cells")
    import_module("flagpca.lesson.snapshots")
    stages["jobs"] = set(sys.modules)
    _read_files()
    stages["readers"] = set(sys.modules)
    import_module("flagpca.readers.images.tiffs")
    stages["tiff"] = set(sys.modules)
    _decode_files()
    return stages | {"encodings": set(sys.modules)}


def _decode_files() -> None:
    """Decode a text in each supported encoding, to import the codecs."""
    from flagpca.readers.tables.encoding import DETECTED_ENCODINGS, SUGGESTED_ENCODINGS, decode_text

    for encoding in (*DETECTED_ENCODINGS, *SUGGESTED_ENCODINGS):
        decode_text("Köln, Łódź, Αθήνα, Омск, 東京, 서울".encode(encoding, errors="ignore"), None, "table.csv")


def _read_files() -> None:
    """Analyse a small table and two images, to import the readers."""
    from PIL import Image

    from flagpca.analysis.upload import Upload
    from flagpca.readers.sources import Source
    from flagpca.recipe.recipe import Recipe

    import_module("flagpca.browser.uploads")
    import_module("flagpca.reporting.report")
    for encoding in ("utf-8-sig", "latin-1", "cp437"):  # of result files, size checks and names in a zip
        "é".encode(encoding)
    Upload([Source.from_bytes("table.csv", b"a,b\n1.5,2\n3,5\n4,4")]).analyse(Recipe()).compute_noise()
    photos = []
    for colour in ("red", "blue"):
        Image.new("RGB", (9, 6), colour).save(photo := BytesIO(), "JPEG", exif=Image.Exif().tobytes())
        photos.append(Source.from_bytes(f"{colour}.jpg", photo.getvalue()))
    Upload(photos).analyse(Recipe())


async def _generate_genomes() -> bytes:
    """Return a zip of random PLINK files, as a substitute for the 1000 Genomes archive."""
    from random import Random
    from zipfile import ZIP_DEFLATED, ZipFile

    from flagpca.datasets.thousand_genomes import REGIONS
    from flagpca.readers.genotypes.plink import MAGIC

    codes = [code for region in REGIONS.values() for code in region] * 12
    with ZipFile(archive := BytesIO(), "w", ZIP_DEFLATED) as zip_file:
        zip_file.writestr("a.bed", MAGIC + Random(0).randbytes(40 * len(codes) // 4))
        zip_file.writestr("a.bim", "1 . 0 1 A C\n" * 40)
        zip_file.writestr("a.fam", "".join(f"{code} {index} 0 0 0 0\n" for index, code in enumerate(codes)))
    return archive.getvalue()


async def _generate_flags(codes: list[str]) -> dict[str, Any]:
    """Return a single-colour flag for each of `codes`."""
    from PIL import Image

    from flagpca.samples.vectors import decode_flag

    flags = {}
    for index, code in enumerate(codes):
        png = BytesIO()
        png.name = "flag.png"
        Image.new("RGBA", (3, 2), (index, index**2 % 256, 0, 200)).convert("P").save(png)
        flags[code] = decode_flag(png.getvalue())
    return flags
