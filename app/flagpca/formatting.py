"""Formats numbers and lists for use in sentences."""

from collections.abc import Sequence

MAX_LIST_LENGTH = 160  # characters
MAX_LINE_LENGTH = 500


def format_number(value: float, decimals: int = 1) -> str:
    """Return `value` with `decimals` decimal places, thousands separators and a typographic minus sign."""
    return f"{value:z,.{decimals}f}".replace("-", "−")


def format_significant(value: float, digits: int = 4) -> str:
    """Return `value` with `digits` significant digits. Integer digits are kept below 1e9."""
    text = f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:z.{digits}g}"
    return text.replace("-", "−")


def format_percent(share: float) -> str:
    return f"{share:.1%}"


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun`, in its regular plural unless `count` is 1."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_list(names: Sequence[str], max_count: int = 12) -> str:
    """Join `names` as in "a, b and c". Those beyond the maximum count are only counted."""
    if len(names) > max_count:
        names = [*names[:max_count], f"{len(names) - max_count:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def capitalize_first(text: str) -> str:
    """Return `text` with its first character in upper case, and the others unchanged."""
    return text[:1].upper() + text[1:]


def replace_unprintable(text: str) -> str:
    """Replace the control characters of `text` with spaces, so that a terminal does not interpret them."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)


def join_truncated(items: Sequence[str], separator: str = ", ", max_length: int = MAX_LIST_LENGTH) -> str:
    """Join as many of `items` as fit in `max_length` characters, and count the rest."""
    text = truncate(items[0], max_length) if items else ""
    for index in range(1, len(items)):
        if len(text) + len(separator) + len(items[index]) > max_length:
            return f"{text} and {len(items) - index:,} more"
        text += separator + items[index]
    return text


def truncate(text: str, max_length: int = MAX_LINE_LENGTH) -> str:
    return text if len(text) <= max_length else f"{text[: max_length - 1]}…"
