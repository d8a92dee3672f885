"""No command destroys a file, and a failed run leaves the earlier output whole."""

import json
import resource
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import flagpca
from flagpca.cli import main
from flagpca.readers.manifest import LEGACY_MANIFEST_NAME, MANIFEST_NAMES
from flagpca.reporting.writer import write_output
from flagpca.site.build import Builder
from flagpca.site.config import Config
from flagpca.site.files import compute_fingerprint
from tests.support.images import create_image, encode_image

OUTPUT = Path("out")
OLD_FILES = {"index.html": b"old", "same.txt": b"same", "assets/old/a.js": b"a", "assets/shared/b.js": b"b"}
NEW_FILES = {"index.html": b"new", "same.txt": b"same", "assets/new/a.js": b"A"}


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_tree(directory="."):
    """Return the content of every file under `directory`, and None for every subdirectory."""
    paths = Path(directory).rglob("*")
    return {path.relative_to(directory).as_posix(): path.read_bytes() if path.is_file() else None for path in paths}


def read_visible_files(directory=OUTPUT):
    return {name: content for name, content in read_tree(directory).items() if content and name[0] != "."}


def write_files(files, directory=OUTPUT):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)


def write_table(path, seed=0):
    rows = np.random.default_rng(seed).normal(size=(12, 5)).round(3)
    lines = ["name,a,b,c,d,e", *(f"s{index}," + ",".join(map(str, row)) for index, row in enumerate(rows))]
    write_files({path: "\n".join(lines).encode()}, Path())


def run_command(command):
    main(command.split())


def assert_refused(command, message):
    before = read_tree()
    with pytest.raises(SystemExit, match=message):
        run_command(command)
    assert read_tree() == before


def write_legacy_site():
    version = json.dumps({"version": compute_fingerprint(OLD_FILES)})
    files = OLD_FILES | {"service-worker.js": f"const BUILD = {version};".encode()}
    write_files(files | {LEGACY_MANIFEST_NAME: json.dumps(sorted(files)).encode()})


def test_a_second_run_removes_only_its_own_unchanged_files():
    write_output(OLD_FILES | {"edited.txt": b"1", "input.txt": b"2"}, OUTPUT, "build")
    user_files = {"CNAME": b"mine", "assets/shared/notes.txt": b"mine", "edited.txt": b"mine"}
    write_files(user_files)
    write_output(NEW_FILES, OUTPUT, "build", input_paths=[OUTPUT / "input.txt"])
    assert read_visible_files() == NEW_FILES | user_files | {"input.txt": b"2"}
    assert not (OUTPUT / "assets/old").exists()
    assert [path.name for path in OUTPUT.glob(".*")] == [MANIFEST_NAMES["build"]]


def test_every_conflict_is_named_and_nothing_is_written():
    write_output({"edited": b"1", "linked": b"1", "unchanged": b"1"}, OUTPUT, "fit")
    write_output({"figure": b"1"}, OUTPUT, "figures")
    write_files({"edited": b"2", "foreign": b"1", "directory/file": b"1", "parent": b"1"})
    (OUTPUT / "linked").rename("target")
    (OUTPUT / "linked").symlink_to(Path("target").absolute())
    (OUTPUT / "dangling").symlink_to("missing")
    before = read_tree()
    names = ["new", "unchanged", "edited", "figure", "foreign", "directory", "parent/file", "linked", "dangling"]
    with pytest.raises(ValueError) as error:
        write_output(dict.fromkeys(names, b"3"), OUTPUT, "fit")
    assert str(error.value).splitlines()[1:-1] == [
        "  out/dangling is a symbolic link",
        "  out/directory is not a regular file",
        "  out/edited was modified after `flagpca fit` wrote it",
        "  out/figure was not written by `flagpca fit`",
        "  out/foreign was not written by `flagpca fit`",
        "  out/linked is a symbolic link",
        "  out/parent is not a directory",
    ]
    assert read_tree() == before


def test_a_moved_directory_with_a_deleted_file_is_written_again_through_a_link():
    write_output(OLD_FILES, Path("first"), "build")
    Path("first/index.html").unlink()
    OUTPUT.symlink_to(Path("first").rename("second"))
    write_output(NEW_FILES, OUTPUT, "build")
    assert read_visible_files("second") == NEW_FILES


@pytest.mark.parametrize("content", [b"{", b"3", b"[3]", b"\xff", b'["../outside"]', b'{"/outside": "0"}'])
def test_an_invalid_manifest_is_refused(content):
    write_files({MANIFEST_NAMES["fit"]: content})
    with pytest.raises(ValueError, match=r"flagpca-fit\.json is not a valid manifest"):
        write_output(NEW_FILES, OUTPUT, "fit")
    assert read_tree(OUTPUT) == {MANIFEST_NAMES["fit"]: content}


@pytest.mark.parametrize("has_earlier_output", [False, True])
@pytest.mark.parametrize("exception", [KeyboardInterrupt, OSError])
def test_a_failure_before_or_after_any_step_changes_nothing(monkeypatch, exception, has_earlier_output):
    output_directory = OUTPUT / "nested"
    if has_earlier_output:
        write_output(OLD_FILES, output_directory, "build")
    before = read_tree()

    def inject_failure(method, step_counter, failing_step):
        def call_method(*arguments, **keywords):
            if next(step_counter) == failing_step:
                raise exception
            method(*arguments, **keywords)
            if next(step_counter) == failing_step:
                raise exception

        return call_method

    for failing_step in count():
        step_counter = count()
        with monkeypatch.context() as patch:
            for name in ("write_bytes", "rename"):
                patch.setattr(Path, name, inject_failure(getattr(Path, name), step_counter, failing_step))
            try:
                write_output(NEW_FILES, output_directory, "build")
                break
            except exception:
                assert read_tree() == before
    assert failing_step >= 4 * len(NEW_FILES)
    assert read_visible_files(output_directory) == NEW_FILES


def test_a_write_error_from_the_system_leaves_the_earlier_results():
    write_table("table.csv")
    run_command("fit table.csv --out out")
    before = read_tree()
    process = subprocess.run(
        [sys.executable, "-B", "-m", "flagpca", "fit", "table.csv", "--out", "out", "--leave-out", "e"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),  # fits the tables only
        capture_output=True,
        text=True,
    )
    assert process.returncode == 1
    assert "Could not write to out" in process.stderr
    assert read_tree() == before


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_the_renames_leaves_the_earlier_results(signal_number):
    write_table("table.csv")
    run_command("fit table.csv --out out")
    before = read_tree()
    script = f"""
import itertools, signal, sys
from flagpca.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
signal.signal(signal.SIGHUP, signal.SIG_DFL)
renames = itertools.count()
sys.addaudithook(lambda event, _: event == "os.rename" and next(renames) == 5 and signal.raise_signal({signal_number}))
main("fit table.csv --out out --leave-out e".split())
"""
    assert subprocess.run([sys.executable, "-B", "-c", script]).returncode == 128 + signal_number
    assert read_tree() == before


@pytest.mark.parametrize(
    "arguments",
    [
        "r/data.csv --leave-out e",
        "link.csv",
        "r --file data.csv",
        "table.csv --project-file r/data.csv",
        "table.csv --samples r/data.csv",
    ],
)
def test_fit_never_replaces_an_input(arguments):
    write_table("table.csv")
    run_command("fit table.csv --out r")
    Path("link.csv").symlink_to("r/data.csv")
    assert_refused(f"fit {arguments} --out r", "r/data.csv is an input of this run")


def test_write_results_knows_the_inputs_after_a_change_of_directory(monkeypatch):
    write_table("table.csv")
    flagpca.write_results(flagpca.analyse("table.csv"), "r")
    analysis = flagpca.analyse("r/data.csv", leave_out=["e"])
    monkeypatch.chdir("r")
    with pytest.raises(ValueError, match=r"data\.csv is an input"):
        flagpca.write_results(analysis, ".")


def test_fit_keeps_an_edited_script():
    write_table("table.csv")
    run_command("fit table.csv --out r")
    Path("r/reproduce.py").write_text("# edited")
    assert_refused("fit table.csv --out r", "r/reproduce.py was modified")


def test_results_and_a_site_share_a_directory():
    write_table("table.csv")
    write_output(OLD_FILES, OUTPUT, "build")
    run_command("fit table.csv --out out")
    result_files = dict(read_visible_files().items() - OLD_FILES.items())
    assert read_visible_files() == OLD_FILES | result_files
    assert "report.html" in result_files
    write_output(NEW_FILES, OUTPUT, "build")
    assert read_visible_files() == NEW_FILES | result_files


@pytest.mark.parametrize("output_directory", ["d/report", "d"])
@pytest.mark.parametrize("kind", ["table", "images"])
def test_fit_skips_its_own_output(kind, output_directory, capfd):
    if kind == "table":
        write_table("d/table.csv")
    else:
        write_files({f"{seed}.png": encode_image(create_image(seed).resize((6, 4))) for seed in range(4)}, Path("d"))
    outputs = []
    for options in (f"--out {output_directory}", f"--out {output_directory}", ""):
        run_command(f"fit d --json {options}")
        outputs.append(capfd.readouterr())
    assert outputs[0] == outputs[1] == outputs[2]
    archive_path = shutil.make_archive("archive", "zip", "d")
    assert flagpca.analyse(archive_path).scores.tolist() == json.loads(outputs[0].out)["scores"]


def test_fit_skips_other_output_unless_it_is_requested_or_alone():
    write_table("d/raw/data.csv")
    run_command("fit d --out d/r --leave-out e")
    images = {f"{seed}.png": encode_image(create_image(seed)) for seed in range(3)}
    write_output(images, Path("d/figures"), "figures")
    write_output(
        images | {"a.zip": Path(shutil.make_archive("a", "zip", "d/figures")).read_bytes()}, Path("d/site"), "build"
    )
    assert flagpca.analyse("d").variables == flagpca.analyse("d", file="data.csv").variables == list("abcde")
    assert flagpca.analyse("d", file="r/data.csv").variables == list("abcd")
    assert flagpca.analyse("d/figures").labels == list(images)


def test_figures_keeps_a_users_file_and_other_formats():
    Path("week.md").write_text("# Week\n\n::: figure map\n:::\n")
    Path("lesson.toml").write_text('chapters = ["week.md"]')
    write_files({"map.png": b"mine"})
    assert_refused("figures out --format png", "out/map.png was not written by `flagpca figures`")
    run_command("figures out --format svg")
    first_map = (OUTPUT / "map.svg").read_bytes()
    run_command("figures out --format pdf")
    run_command("figures out --format svg --link flags=nordic")
    files = read_visible_files()
    assert files["map.png"] == b"mine"
    assert files["map.pdf"].startswith(b"%PDF")
    assert files["map.svg"] != first_map


def test_new_replaces_nothing():
    run_command("new course")
    assert not list(Path("course").glob(".flagpca*"))
    Path("course/lesson.toml").write_text("# edited")
    Path("course/chapters/flags.md").unlink()
    assert_refused("new course", "course/lesson.toml already exists")


def test_build_accepts_a_users_nojekyll(monkeypatch):
    monkeypatch.setattr(Builder, "build_files", lambda self, config: NEW_FILES | {".nojekyll": b""})
    write_files({".nojekyll": b"\n"})
    Builder(use_flagcdn=False).write_site(Config(), OUTPUT)
    assert read_visible_files() == NEW_FILES
    assert (OUTPUT / ".nojekyll").read_bytes() == b"\n"


def test_an_unchanged_legacy_site_is_replaced_by_build_only():
    write_legacy_site()
    site_files = read_tree(OUTPUT)
    write_output({"report.html": b"1"}, OUTPUT, "fit")
    assert site_files.items() < read_tree(OUTPUT).items()
    write_output(NEW_FILES, OUTPUT, "build")
    assert read_visible_files() == NEW_FILES | {"report.html": b"1"}
    assert not (OUTPUT / LEGACY_MANIFEST_NAME).exists()


def test_an_edited_legacy_site_is_refused():
    write_legacy_site()
    write_files({"index.html": b"edited"})
    with pytest.raises(ValueError, match=r"index\.html is from flagpca 0\.2\.0"):
        write_output(NEW_FILES, OUTPUT, "build")
    assert (OUTPUT / "index.html").read_bytes() == b"edited"


def test_legacy_results_are_refused_until_they_are_moved():
    write_table("d/table.csv")
    write_files({"data.csv": b"a,b\n1,2", LEGACY_MANIFEST_NAME: b'["data.csv"]'}, Path("d/r"))
    assert_refused("fit d --out d/r", "d/r/data.csv is from flagpca 0.2.0")
    Path("d/r/data.csv").unlink()
    run_command("fit d --out d/r")
    assert [path.name for path in Path("d/r").glob(".*")] == [MANIFEST_NAMES["fit"]]
