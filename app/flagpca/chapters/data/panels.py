"""The panels of the data chapter: file input with a summary, interpretation, and downloads."""

from flagpca.analysis.interpretation import describe_components
from flagpca.datasets import simulation
from flagpca.figures.dataset.current import get_dataset
from flagpca.lesson.chapter import panel
from flagpca.lesson.controls import Group, InitialState, Slot, make_cluster, make_row
from flagpca.lesson.markup import Html, join_html, tag
from flagpca.lesson.state import State
from flagpca.reporting.summary import describe_dataset

LIMITS = (
    "CSV, TSV, xlsx or ods: up to 20 million cells, with the shorter side at most 2,000. PNG, JPEG, WebP, GIF, BMP, "
    "TIFF, PGM, PPM or PBM: up to 2,000 images of 60 megapixels each, with sub-folders as groups. PLINK, VCF or "
    "EIGENSTRAT: up to 1,000 million calls. Any other file may take "
    "500 MB, and a zip may unpack to 2\u00a0GB."
)
DROP_ZONE = Group(
    "div",
    tag("p", tag("b", "Drop a table, images, genotypes, a folder or a zip here")),
    make_row(
        tag("label", "Choose files ", tag("input", type="file", multiple=True, data_input="dataset"), class_="file"),
        tag(
            "label",
            "Choose a folder ",
            tag("input", type="file", webkitdirectory=True, data_input="folder"),
            class_="file",
        ),
    ),
    tag(
        "textarea",
        rows="1",
        data_paste=True,
        placeholder="Or paste cells from a spreadsheet",
        aria_label="Paste cells from a spreadsheet",
    ),
    tag("p", LIMITS, class_="note"),
    class_="drop-zone",
    data_drop="dataset",
)
DOWNLOADS = {
    "results.zip": "Report and all files",
    "scores.csv": "Scores",
    "loadings.csv": "Loadings",
    "variances.csv": "Variances",
    "data.csv": "Table as read",
    "reproduce.py": "Script",
}
NON_GENOTYPE_DOWNLOADS = ("data.csv", "reproduce.py")  # genotypes come with their script in the zip


class ExampleButtons:
    def render(self, start: InitialState) -> Html:
        titles = {simulation.KEY: simulation.TITLE, **start.examples}
        buttons = (tag("button", title, data_example=key) for key, title in titles.items())
        return tag(
            "div", "Or try an example:", *buttons, class_="controls examples", role="group", aria_label="Examples"
        )


@panel(
    "data-input",
    DROP_ZONE,
    ExampleButtons(),
    tag("div", class_="preview"),
    Slot("data-summary", class_="summary", role="status"),
)
def render_summary(state: State) -> dict[str, str]:
    return {"data-summary": describe_dataset(get_dataset(state), f"in “{DOWNLOADS['results.zip']}”")}


@panel("data-meanings", Slot("data-meanings", "ul"))
def render_interpretation(state: State) -> dict[str, str]:
    return {"data-meanings": join_html(*(tag("li", sentence) for sentence in describe_components(get_dataset(state))))}


@panel(
    "downloads",
    make_row(
        make_cluster(
            *(
                tag("button", text, data_download=file, data_except=file in NON_GENOTYPE_DOWNLOADS and "genotypes")
                for file, text in DOWNLOADS.items()
            )
        ),
        role="group",
        aria_label="Downloads",
    ),
)
def render_downloads(state: State) -> dict[str, str]:
    return {}
