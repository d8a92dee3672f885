import re
from annotationlib import Format, get_annotations
from typing import TypeAliasType, get_args

from flagpca.browser.handlers import HANDLERS
from flagpca.browser.protocol import Request
from flagpca.site.files import PAGE_DIRECTORY


def list_members(union):
    if not isinstance(union, TypeAliasType):
        return [union]
    return [member for argument in get_args(union.__value__) for member in list_members(argument)]


def get_type_tag(request_class):
    (tag,) = get_args(get_annotations(request_class, format=Format.FORWARDREF)["type"])
    return tag


def test_each_request_class_has_the_handler_that_accepts_it():
    expected = {get_type_tag(request_class): request_class for request_class in list_members(Request)}
    actual = {tag: get_annotations(handler, format=Format.FORWARDREF)["request"] for tag, handler in HANDLERS.items()}
    assert actual == expected
    assert len(expected) == len(list_members(Request))


def test_javascript_declares_the_same_request_types():
    unions = re.findall(r"\{type: ([^,}]+)", (PAGE_DIRECTORY / "static/js/protocol.js").read_text())
    assert set(re.findall(r'"([\w-]+)"', " ".join(unions))) == set(HANDLERS)
