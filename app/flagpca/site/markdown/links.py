"""Checks that a link in the text has a target, and that settings in a link or a block are valid."""

from collections.abc import Collection, Mapping
from functools import cache
from urllib.parse import parse_qsl, unquote, urlsplit

from markdown_it.token import Token

from flagpca.chapters import BUILT_IN
from flagpca.chapters.catalogue import get_markdown_path
from flagpca.errors import InputError
from flagpca.lesson.chapter import FIGURES
from flagpca.lesson.settings import SETTINGS
from flagpca.site.markdown.document import SourceLocation, build_unique_dict, read_document, walk_tokens
from flagpca.site.markdown.identities import RESERVED_NAMES


def check_settings(settings: Mapping[str, str], location: SourceLocation) -> None:
    """Raise BuildError at `location` if one of `settings` is unknown or has an invalid value."""
    linkable = {name: setting for name, setting in SETTINGS.items() if setting.shared and setting.read}
    for name, text in settings.items():
        if name not in linkable:
            raise location.create_unknown_error("setting", name, linkable)
        try:
            (linkable[name].read or str)(text)
        except InputError as error:
            raise location.create_error(str(error)) from None


def parse_link_settings(token: Token, scopes: Collection[str]) -> dict[str, dict[str, str]]:
    """Return the settings in the query of the link `token`, by scope: one of `scopes`, or "" for the page."""
    link, location = urlsplit(str(token.attrs["href"])), token.meta["location"]
    if link.scheme or link.netloc:
        return {}
    settings_by_scope: dict[str, dict[str, str]] = {}
    for key, value in build_unique_dict(parse_qsl(link.query, keep_blank_values=True), location).items():
        scope, separator, name = key.rpartition(".")
        if separator and scope not in scopes:
            raise location.create_unknown_error("figure with settings of its own", scope, scopes)
        check_settings({name: value}, location)
        settings_by_scope.setdefault(scope, {})[name] = value
    return settings_by_scope


def check_link(token: Token, location: SourceLocation, names: Collection[str]) -> None:
    """Raise BuildError unless the link `token` is external, or its fragment is empty or in `names`."""
    link = urlsplit(str(token.attrs["href"]))
    if link.scheme or link.netloc:
        return
    if link.path:
        raise location.create_error(
            f"“{link.path}” is not published. Link to a name, as in #map, or to a whole address."
        )
    target = unquote(link.fragment)
    if target and target not in names and target in {*FIGURES, *BUILT_IN, *_list_built_in_headings()}:
        raise location.create_error(
            f"“{target}” is not in this lesson. Remove the link, or put its text in a “::: with” block."
        )
    if target and target not in names:
        raise location.create_unknown_error("link target", target, set(names) - {*RESERVED_NAMES[1:]})


@cache
def _list_built_in_headings() -> set[str]:
    documents = (read_document(name, get_markdown_path(name)) for name in BUILT_IN)
    return {
        token.meta["name"] for document in documents for token in walk_tokens(document.tokens) if "name" in token.meta
    }
