"""The `flagpca` command. Each command imports what it needs, so that the others start at once."""

import signal
import sys
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from flagpca.errors import InputError
from flagpca.formatting import replace_unprintable
from flagpca.recipe.recipe import INFERRED_LISTS, OPTIONS, Option, Recipe

DEFAULT_PORT = 8000
DEFAULT_CONFIG_PATH = Path("lesson.toml")


def main(arguments: list[str] | None = None) -> None:
    """Run the command in `arguments`, or in `sys.argv`. Exit with a message if its input is invalid."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a label may have letters that this terminal lacks
    options = _build_parser().parse_args(arguments)
    try:
        with _exit_on_termination():
            options.run(options)
    except BrokenPipeError:  # the reader of stdout, such as `head`, has exited
        sys.stdout = None
    except (InputError, OSError) as error:
        sys.exit("\n".join(map(replace_unprintable, f"flagpca: {error}".split("\n"))))
    except MemoryError:
        sys.exit("flagpca: This computer does not have enough memory for that much data.")
    except KeyboardInterrupt:
        sys.exit(130)


@contextmanager
def _exit_on_termination() -> Iterator[None]:
    """Raise SystemExit on SIGTERM and SIGHUP, so that a write is rolled back and temporary files are removed."""
    # Windows has no SIGHUP, and under nohup it must stay ignored.
    signals = [
        signal_number
        for signal_number in signal.Signals
        if signal_number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(signal_number) == signal.SIG_DFL
    ]
    for signal_number in signals:
        signal.signal(signal_number, lambda received, _frame: sys.exit(128 + received))
    try:
        yield
    finally:
        for signal_number in signals:
            signal.signal(signal_number, signal.SIG_DFL)


def _build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="flagpca", description="Learn and teach principal component analysis with flags.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    new = commands.add_parser("new", help="write a course folder: lesson.toml, the chapters' text and a workflow")
    new.add_argument("output_directory", type=Path, metavar="DIR")
    new.set_defaults(run=_run_new)

    serve = commands.add_parser("serve", help="serve the site on this machine, and rebuild it when a source changes")
    serve.add_argument("--port", type=int, help=f"default: {DEFAULT_PORT}, or any free port if that is taken")
    serve.set_defaults(run=_run_serve)

    build = commands.add_parser("build", help="write a self-contained static site")
    build.add_argument("output_directory", type=Path, metavar="OUT")
    build.set_defaults(run=_run_build)

    figures = commands.add_parser("figures", help="write every figure as a file, for slides")
    figures.add_argument("output_directory", type=Path, metavar="OUT")
    figures.add_argument("--format", choices=("pdf", "svg", "png"), default="pdf", help="default: pdf")
    figures.add_argument("--link", default="", help='settings, as in a link to the page: "flags=nordic&pick=is"')
    figures.set_defaults(run=_run_figures)

    fit = commands.add_parser("fit", help="PCA of a table, of a folder or a zip of images, or of genotypes")
    fit.add_argument("path", type=Path, metavar="PATH")
    fit.add_argument("--json", action="store_true", help="print labels, variables, variance ratios and scores as JSON")
    fit.add_argument(
        "--out",
        dest="output_directory",
        type=Path,
        metavar="DIR",
        help="write report.html, the CSV files, figures and a script",
    )
    fit.add_argument("--colour", "--color", metavar="COLUMN", help="what colours the map in --out")
    fit.add_argument("--shape", metavar="COLUMN", help="what shapes its points")
    fit.add_argument("--link", default="", help='other settings of the figures, as in a link: "biplot=1&data-y=3"')
    for option in OPTIONS.values():
        _add_option(fit, option)
    fit.set_defaults(run=_run_fit, recipe_options=[])

    for command in (serve, build, figures):
        command.add_argument("--config", type=Path, metavar="FILE", help="default: lesson.toml, if there is one here")
        command.set_defaults(config=DEFAULT_CONFIG_PATH if DEFAULT_CONFIG_PATH.is_file() else None)
    for command in (serve, build):
        command.add_argument(
            "--flags",
            choices=("flagcdn", "bundled"),
            default="flagcdn",
            help="with bundled, the site contacts no other host",
        )
    return parser


class _AppendRecipeOption(Action):
    """Appends a recipe option to `recipe_options`. Their order is kept, so that a later one takes precedence."""

    def __call__(self, parser: ArgumentParser, options: Namespace, value: Any, flag: str | None = None) -> None:
        options.recipe_options = [*options.recipe_options, (self.dest, value if self.const is None else self.const)]


def _add_option(parser: ArgumentParser, option: Option) -> None:
    """Add `--NAME` for the recipe `option` to `parser`, and `--no-NAME` if it can be switched off."""
    flag, common_arguments = f"--{option.name}", dict[str, Any](action=_AppendRecipeOption, dest=option.name)
    if option.kind == "switch":
        parser.add_argument(flag, nargs=0, const=True, help=option.meaning, **common_arguments)
    else:
        help_suffix = " (repeatable)" if option.example.startswith("[") else ""
        parser.add_argument(flag, metavar=option.placeholder, help=option.meaning + help_suffix, **common_arguments)
    if option.kind == "switch" or option.name in INFERRED_LISTS:
        parser.add_argument(f"--no-{option.name}", nargs=0, const=False, **common_arguments)


def _run_new(options: Namespace) -> None:
    from flagpca.site.course import write_course

    write_course(options.output_directory)
    print(f"Wrote {options.output_directory}. Run `flagpca serve` in there, and edit lesson.toml and the chapters.")


def _run_build(options: Namespace) -> None:
    from flagpca.site.build import build
    from flagpca.site.config import read_config

    build(options.output_directory, options.flags == "flagcdn", read_config(options.config))


def _run_figures(options: Namespace) -> None:
    from flagpca.site.config import read_config
    from flagpca.site.slides import write_figures

    write_figures(options.output_directory, options.format, read_config(options.config), options.link)


def _run_fit(options: Namespace) -> None:
    from flagpca.analysis.upload import open_upload
    from flagpca.reporting.summary import describe_inputs, format_summary

    recipe = Recipe()
    for name, value in options.recipe_options:
        recipe = recipe.with_option(name, value)
    analysis = open_upload(options.path, recipe).analyse(recipe)
    if options.output_directory:
        from flagpca.reporting.results import write_results

        write_results(analysis, options.output_directory, colour=options.colour, shape=options.shape, link=options.link)
    if not options.json:
        return print(format_summary(analysis))
    print(*describe_inputs(analysis), sep="\n", file=sys.stderr)
    sys.stdout.buffer.write(_encode_json(analysis.dataset.to_result()))


def _encode_json(result: object) -> bytes:
    """Return `result` as JSON. For a long table, the standard library's encoder would be slower than the PCA."""
    import numpy as np
    import orjson

    return orjson.dumps(result, np.ascontiguousarray, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)


def _run_serve(options: Namespace) -> None:
    from tempfile import TemporaryDirectory
    from threading import Thread

    from flagpca.site.server import make_server
    from flagpca.site.watcher import Watcher

    with TemporaryDirectory(prefix="flagpca-") as temporary_directory:
        output_directory = Path(temporary_directory)
        try:
            server = make_server(output_directory, DEFAULT_PORT if options.port is None else options.port)
        except (OSError, OverflowError) as error:
            if options.port is not None:
                raise OSError(f"Port {options.port} cannot be used ({error}). Choose another.") from error
            server = make_server(output_directory, 0)
        with server:
            watcher = Watcher(output_directory, options.config, options.flags == "flagcdn")
            print(f"The lesson is at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops it)", flush=True)
            Thread(target=server.serve_forever, daemon=True).start()
            watcher.watch()
