"""Settings: the values that a user can change. A setting has one name in controls, links and code."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from flagpca.errors import InputError

VIEW_PARAMETERS = ("embed", "present")
SETTINGS: dict[str, Setting[Any]] = {}


@dataclass(frozen=True, eq=False)
class Setting[T]:
    name: str
    default: T
    read: Callable[[str], T] | None = None  # None for a value that only Python sets
    write: Callable[[T], str] = str
    shared: bool = True  # whether it is included in the link
    bounds: tuple[float, float] = (0, 0)  # of a number, or of each of several
    choices: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        SETTINGS[self.name] = self


class SettingValueError(InputError):
    """The value of `setting` was parsed, but is unusable."""

    def __init__(self, message: str, setting: Setting[Any]):
        super().__init__(message)
        self.setting = setting


class PartialParseError(InputError):
    """Part of a setting's text is invalid. `value` is parsed from the remainder."""

    def __init__(self, message: str, value: object):
        super().__init__(message)
        self.value = value


def parse_link(link: str) -> dict[str, str]:
    """Return the settings in `link`, a query string or a URL. Empty values are kept: `project=` projects no flag."""
    query = re.sub(r"^[^=&]*\?", "", link.partition("#")[0])
    return {name: text for name, text in parse_qsl(query, keep_blank_values=True) if name not in VIEW_PARAMETERS}


def define_private[T](name: str, default: T) -> Setting[T]:
    """Return a setting that only Python sets, and that is not in the link."""
    return Setting(name, default, shared=False)


def define_choice(name: str, *options: str, shared: bool = True) -> Setting[str]:
    """Return a setting whose value is one of `options`. The first is the default."""

    def read(text: str) -> str:
        if text not in options:
            raise InputError(f"“{name}” must be one of {', '.join(options)}, not “{text}”.")
        return text

    return Setting(name, options[0], read, shared=shared, choices=options)


def define_boolean(name: str, default: bool = False, shared: bool = True) -> Setting[bool]:
    """Return a setting that is written as 0 or 1."""

    def read(text: str) -> bool:
        if text not in ("0", "1"):
            raise InputError(f"“{name}” must be 0 or 1, not “{text}”.")
        return text == "1"

    return Setting(name, default, read, lambda value: str(int(value)), shared)


def define_integer(name: str, default: int, low: int, high: int, shared: bool = True) -> Setting[int]:
    """Return an integer setting from `low` to `high`, inclusive."""

    def read(text: str) -> int:
        if not (text.strip().removeprefix("-").isdecimal() and len(text) < 20 and low <= int(text) <= high):
            raise InputError(f"“{name}” must be a whole number from {low:,} to {high:,}, not “{text}”.")
        return int(text)

    choices = tuple(map(str, range(low, high + 1))) if high - low < 10 else ()
    return Setting(name, default, read, shared=shared, bounds=(low, high), choices=choices)


def define_numbers(
    name: str, default: tuple[float, ...], low: float, high: float, shared: bool = True
) -> Setting[tuple[float, ...]]:
    """Return a setting of `len(default)` comma-separated numbers, each from `low` to `high`."""

    def read(text: str) -> tuple[float, ...]:
        values = parse_numbers(name, text)
        if len(values) != len(default) or not all(low <= value <= high for value in values):
            count = "a number" if len(default) == 1 else f"{len(default)} numbers"
            raise InputError(f"“{name}” must be {count} from {low:g} to {high:g}.")
        return values

    return Setting(name, default, read, format_numbers, shared, (low, high))


def parse_numbers(name: str, text: str) -> tuple[float, ...]:
    try:
        return tuple(float(part.replace("−", "-")) for part in text.split(",") if text)
    except ValueError:
        raise InputError(f"Every entry of “{name}” must be a number.") from None


def format_numbers(values: tuple[float, ...]) -> str:
    return ",".join(f"{value:.12g}" for value in values)
