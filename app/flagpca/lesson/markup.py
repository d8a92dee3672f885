"""HTML builders. Every plain `str` is escaped, and only `Html` is inserted verbatim."""

from collections.abc import Iterable
from html import escape
from itertools import islice

from flagpca.drawing.scene import DataTable
from flagpca.formatting import format_significant
from flagpca.samples.bitmap import Bitmap

MAX_TABLE_ROWS = 300


class Html(str):
    """A string of markup that needs no escaping."""


def join_html(*parts: str) -> Html:
    """Concatenate `parts`, escaping those that are not `Html`."""
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts))


def tag(name: str, /, *children: str, **attributes: str | bool) -> Html:
    """Return the element `name`. `data_set=` becomes `data-set=`, `class_=` becomes `class=`, and False omits an
    attribute.
    """
    attribute_text = "".join(
        f' {key.strip("_").replace("_", "-")}="{"" if value is True else escape(value)}"'
        for key, value in attributes.items()
        if value is not False
    )
    end = "" if name in ("img", "input") else f"{join_html(*children)}</{name}>"
    return Html(f"<{name}{attribute_text}>{end}")


def render_icon(bitmap: Bitmap) -> Html:
    return tag("img", src=bitmap.icon_url, alt="", class_="icon")


def render_options(choices: Iterable[tuple[str, str]], selected: str | None = None) -> Html:
    """Return an option element for each (value, label) pair of `choices`."""
    return join_html(*(tag("option", text, value=value, selected=value == selected) for value, text in choices))


def render_table(numbers: DataTable) -> Html:
    """Return a table of the first MAX_TABLE_ROWS rows of `numbers`."""
    rows = list(islice(numbers.rows, MAX_TABLE_ROWS + 1))
    head = tag("tr", *(tag("th", text, scope="col") for text in numbers.headers))
    body = (
        tag("tr", tag("th", _format_cell(name), scope="row"), *(tag("td", _format_cell(cell)) for cell in cells))
        for name, *cells in rows[:MAX_TABLE_ROWS]
    )
    caption = tag("caption", f"The first {MAX_TABLE_ROWS} rows") if len(rows) > MAX_TABLE_ROWS else ""
    return tag("table", caption, tag("thead", head), tag("tbody", *body))


def _format_cell(value: str | float) -> str:
    return value if isinstance(value, str) else format_significant(value)
