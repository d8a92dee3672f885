"""Handlers that run code or large libraries. They run outside the lesson's worker, so that they can be cancelled."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from flagpca.browser.handlers.context import Context
from flagpca.browser.protocol import (
    CellReply,
    CellRequest,
    PrepareCodeRequest,
    QuestionRequest,
    Response,
    ScipyRequest,
    SklearnRequest,
    SlideRequest,
)
from flagpca.browser.serialization import deserialize

if TYPE_CHECKING:
    from flagpca.lesson.questions import Verdict

ON_DEMAND_MODULES = {"scipy", "matplotlib", "mpl_toolkits", "pylab", "pandas", "sklearn"}


async def prepare_for_code(request: PrepareCodeRequest, context: Context) -> Response[None]:
    """Warm up the worker before the first cell runs. The browser compiles each part of Python on its first use."""
    from flagpca.lesson.cells import run_cell

    await _install_modules([], context)  # imports the installer
    run_cell("show(np.eye(3)[None].mean(axis=0, keepdims=True))", {})
    return Response(None)


async def run_code(request: CellRequest, context: Context) -> Response[CellReply]:
    """Run `code` on the attached variables. Its output so far is attached to progress messages."""
    from flagpca.lesson.cells import run_cell

    def send_output(html: str) -> None:
        context.report_progress("Running", None, html.encode(errors="replace"))

    await _install_modules(_find_modules(request["code"]), context)
    context.report_progress("Running", None)
    output = run_cell(request["code"], deserialize(context.attachments[0]), send_output)
    return Response(
        CellReply(
            printed=output.getvalue(), html=output.to_html(), error=output.error, spoilsPython=output.requires_restart
        )
    )


async def grade_question(request: QuestionRequest, context: Context) -> Response[Verdict]:
    from flagpca.lesson.questions import grade_response

    await _install_modules(_find_modules(f"{request['question']} {request['response']}"), context)
    return Response(grade_response(request["question"], request["response"], deserialize(context.attachments[0])))


async def check_with_scipy(request: ScipyRequest, context: Context) -> Response[str]:
    """Return an HTML table that compares the lesson's PCA of the attached `cloud` with SciPy's."""
    await _install_modules(["scipy"], context)
    import scipy.linalg

    from flagpca.chapters.geometry.checks import compute_checks, render_checks

    checks = compute_checks(deserialize(context.attachments[0])["cloud"], scipy.linalg)
    return Response(render_checks(checks, f"SciPy {scipy.__version__}"))


async def check_with_sklearn(request: SklearnRequest, context: Context) -> Response[str]:
    """Return an HTML table that compares the lesson's PCA of the attached `cloud` with scikit-learn's."""
    await _install_modules(["sklearn"], context)
    import sklearn.decomposition

    from flagpca.chapters.geometry.checks import compute_sklearn_checks, render_checks

    checks = compute_sklearn_checks(deserialize(context.attachments[0])["cloud"], sklearn.decomposition.PCA)
    return Response(render_checks(checks, f"scikit-learn {sklearn.__version__}"))


async def export_slide(request: SlideRequest, context: Context) -> Response[None]:
    """Paint the attached scene with matplotlib, and attach it as a file in `format`."""
    await _install_modules(["matplotlib"], context)
    from flagpca.drawing.matplotlib_painter import paint_slide

    context.report_progress(f"Drawing the {request['format'].upper()}", None)
    return Response(None, [paint_slide(deserialize(context.attachments[0]), request["format"])])


def _find_modules(code: str) -> set[str]:
    """Return those of `ON_DEMAND_MODULES` that occur as words in `code`."""
    return ON_DEMAND_MODULES & set(re.findall(r"\w+", code))


async def _install_modules(modules: Iterable[str], context: Context) -> None:
    from flagpca.browser.runtime.packages import install

    await install(modules, context.report_progress)
