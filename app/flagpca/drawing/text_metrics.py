"""Text measurement without a font engine. Widths are those of DejaVu Sans, a wide font that slides also use."""

from functools import cache, lru_cache
from unicodedata import combining, east_asian_width, normalize

from flagpca.drawing.marks import Box, Text

LINE_HEIGHT = 1.15  # in ems
# The widths of the characters from " " to "~", in hundredths of an em.
_REGULAR = (
    32, 40, 46, 84, 64, 95, 78, 27, 39, 39, 50, 84, 32, 36, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 34, 34,
    84, 84, 84, 53, 100, 68, 69, 70, 77, 63, 58, 77, 75, 29, 29, 66, 56, 86, 75, 79, 60, 79, 69, 63, 61, 73, 68, 99,
    69, 61, 69, 39, 34, 39, 84, 50, 50, 61, 63, 55, 63, 62, 35, 63, 63, 28, 28, 58, 28, 97, 63, 61, 63, 63, 41, 52,
    39, 63, 59, 82, 59, 59, 52, 64, 34, 64, 84,
)  # fmt: skip
_BOLD = (
    35, 46, 52, 84, 70, 100, 87, 31, 46, 46, 52, 84, 38, 42, 38, 37, 70, 70, 70, 70, 70, 70, 70, 70, 70, 70, 40, 40,
    84, 84, 84, 58, 100, 77, 76, 73, 83, 68, 68, 82, 84, 37, 37, 77, 64, 100, 84, 85, 73, 85, 77, 72, 68, 81, 77,
    110, 77, 72, 73, 46, 37, 46, 84, 50, 50, 67, 72, 59, 72, 68, 44, 72, 71, 34, 34, 67, 34, 104, 71, 69, 72, 72,
    49, 60, 48, 71, 65, 92, 65, 65, 58, 71, 37, 71, 84,
)  # fmt: skip
_LOOKALIKES = {"−": "+", "×": "+", "±": "+", "·": ".", "…": "@", "—": "@"}


@lru_cache(maxsize=4096)
def measure_text(text: str, size: float = 12, bold: bool = False) -> float:
    """Return the width of `text` in pixels at the font size `size`."""
    return size * sum(measure_character(character, bold) for character in text)


@cache
def measure_character(character: str, bold: bool = False) -> float:
    """Return the width of `character` in ems. Combining marks have none, and non-ASCII letters count as wide ones."""
    if combining(character):
        return 0
    plain = _LOOKALIKES.get(character, normalize("NFD", character)[0])
    if not " " <= plain <= "~":
        plain = "W" if east_asian_width(character) in "WF" else "O" if character.isupper() else "U"
    return (_BOLD if bold else _REGULAR)[ord(plain) - ord(" ")] / 100


def get_text_box(text: Text) -> Box:
    """Return the bounding box of `text`."""
    length, height = measure_text(text.text, text.size, text.bold), LINE_HEIGHT * text.size
    before = length * {"left": 0, "center": 0.5, "right": 1}[text.anchor]
    if text.vertical:
        return Box(text.x - height / 2, text.y + before - length, height, length)
    return Box(text.x - before, text.y - height / 2, length, height)


@lru_cache(maxsize=256)
def wrap_text(text: str, width: float, size: float = 12) -> list[str]:
    """Split `text` into lines of at most `width` pixels."""
    lines: list[str] = []
    for word in text.split():
        if lines and measure_text(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(truncate_middle(word, width, size))
    return lines


def count_fitting_characters(text: str, width: float, size: float, bold: bool = False) -> int:
    """Return how many leading characters of `text` fit in `width`."""
    for count, character in enumerate(text):
        width -= size * measure_character(character, bold)
        if width < 0:
            return count
    return len(text)


def truncate_end(text: str, width: float, size: float = 12) -> str:
    """Return `text`, with its end replaced by an ellipsis if it exceeds `width`."""
    if measure_text(text, size) <= width:
        return text
    return text[: count_fitting_characters(text, width - measure_text("…", size), size)].rstrip() + "…"


@lru_cache(maxsize=1024)
def truncate_middle(name: str, width: float, size: float = 12, bold: bool = False) -> str:
    """Return `name`, with its middle replaced by an ellipsis if it exceeds `width`.

    The end is kept because names in a series often differ only there.
    """
    if measure_text(name, size, bold) <= width:
        return name
    available_width = width - measure_text("…", size, bold)
    end = name[len(name) - count_fitting_characters(name[::-1], available_width / 2, size, bold) :]
    start = name[: count_fitting_characters(name, available_width - measure_text(end, size, bold), size, bold)]
    return f"{start.rstrip()}…{end.lstrip()}"
