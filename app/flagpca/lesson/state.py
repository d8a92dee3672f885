"""The store of setting values, with dependency tracking.

`State` records which settings each computation reads, and caches its result until one of them changes.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, NamedTuple, cast

from flagpca.errors import InputError
from flagpca.lesson.settings import SETTINGS, PartialParseError, Setting

Stores = Sequence[object]  # downloaded data, such as the flags, shared between sessions
Values = dict[Setting[Any], Any]


class Memo[T](NamedTuple):
    """A computed value, with the setting values that were read to compute it."""

    value: T
    reads: Values


class Defaults(Values):
    """The default of each setting: its text in `overrides`, parsed, or else `setting.default`."""

    def __init__(self, overrides: Mapping[str, str]):
        self._chosen = overrides
        self._texts: dict[str, str] = {}
        self._settings_seen = 0  # SETTINGS grows as chapters are imported

    def __missing__(self, setting: Setting[Any]) -> Any:
        text = self._chosen.get(setting.name)
        self[setting] = setting.read(text) if setting.read and text is not None else setting.default
        return self[setting]

    def get_texts(self) -> dict[str, str]:
        if self._settings_seen != len(SETTINGS):
            self._texts = {name: setting.write(self[setting]) for name, setting in SETTINGS.items() if setting.read}
            self._settings_seen = len(SETTINGS)
        return self._texts


class State:
    def __init__(self, stores: Stores, defaults: Mapping[str, str]):
        self._stores = {type(store): store for store in stores}
        self.values: Values = {}
        self.notices: list[str] = []
        self._memos: dict[Hashable, Memo[Any]] = {}
        self._defaults = Defaults(defaults)
        self._reads: Values = {}

    def __getitem__[T](self, setting: Setting[T]) -> T:
        value: T = self.values[setting] if setting in self.values else self._defaults[setting]
        self._reads[setting] = value
        return value

    def __setitem__[T](self, setting: Setting[T], value: T) -> None:
        self.values[setting] = value

    def store[T](self, store_type: type[T]) -> T:
        """Return the store that is an instance of `store_type`."""
        return cast(T, self._stores[store_type])

    def reset(self, *settings: Setting[Any]) -> None:
        for setting in settings:
            self.values.pop(setting, None)

    def invalidate(self, setting: Setting[Any]) -> None:
        """Drop every cached result that depends on `setting`, to free its memory immediately."""
        self._memos = {key: memo for key, memo in self._memos.items() if setting not in memo.reads}

    def set_text(self, name: str, text: str) -> None:
        """Parse `text` as the value of the setting `name`. Raise InputError if either is invalid."""
        setting = SETTINGS.get(name)
        if setting is None or setting.read is None:
            raise InputError(f"There is no setting called “{name}”.")
        try:
            self[setting] = setting.read(text)
        except PartialParseError as error:
            self[setting] = error.value
            self.notices.append(str(error))

    def get_texts(self) -> dict[str, str]:
        texts = self._defaults.get_texts()
        return texts | {setting.name: setting.write(value) for setting, value in self.values.items() if setting.read}

    def get_shared_texts(self) -> dict[str, str]:
        """Return the texts of the shared settings that differ from their defaults."""
        return {
            setting.name: setting.write(value)
            for setting, value in self.values.items()
            if setting.shared and value != self._defaults[setting]
        }

    def track[T](self, compute: Callable[[], T]) -> Memo[T]:
        """Call `compute`, and return its result with the settings that it read."""
        outer_reads, self._reads = self._reads, {}
        try:
            return Memo(compute(), self._reads)
        finally:
            self._reads = outer_reads

    def is_fresh(self, memo: Memo[Any]) -> bool:
        """Return whether every setting that `memo` read still has the same value."""
        values, defaults = self.values, self._defaults
        return memo.reads == {
            setting: values[setting] if setting in values else defaults[setting] for setting in memo.reads
        }

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the result cached under `key` if it is fresh, and otherwise call `compute` and cache that."""
        memo: Memo[T] | None = self._memos.get(key)
        if memo is None or not self.is_fresh(memo):
            memo = self._memos[key] = self.track(compute)
        self._reads.update(memo.reads)
        return memo.value


def derived[**P, T](compute: Callable[Concatenate[State, P], T]) -> Callable[Concatenate[State, P], T]:
    """Cache the result of `compute` until a setting that it read changes. Only positional arguments are in the key."""

    @wraps(compute)
    def get_cached(state: State, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return state.get_or_compute((compute, args), lambda: compute(state, *args, **kwargs))

    return get_cached


class Watches:
    """Freshness checks for cells, verdicts and snippets, which are computed outside the lesson's worker."""

    def __init__(self) -> None:
        self._checks: dict[str, Callable[[], bool]] = {}

    def add(self, name: str, is_fresh: Callable[[], bool]) -> None:
        self._checks[name] = is_fresh

    def pop_outdated(self) -> list[str]:
        """Remove and return the names whose check returns False."""
        names = [name for name, is_fresh in self._checks.items() if not is_fresh()]
        for name in names:
            del self._checks[name]
        return names
