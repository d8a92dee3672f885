"""Principal component analysis, and a lesson that teaches it with flags."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flagpca.analysis.analysis import Analysis
    from flagpca.analysis.upload import analyse
    from flagpca.maths.model import Model
    from flagpca.maths.pca import fit
    from flagpca.recipe.questions import Question
    from flagpca.reporting.results import write_results

__all__ = ["Analysis", "Model", "Question", "analyse", "fit", "write_results"]
_MODULES = {
    "Analysis": "flagpca.analysis.analysis",
    "Model": "flagpca.maths.model",
    "Question": "flagpca.recipe.questions",
    "analyse": "flagpca.analysis.upload",
    "fit": "flagpca.maths.pca",
    "write_results": "flagpca.reporting.results",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `flagpca --help` does not wait for numpy.
    if name in _MODULES:
        return getattr(import_module(_MODULES[name]), name)
    raise AttributeError(f"module 'flagpca' has no attribute {name!r}")
