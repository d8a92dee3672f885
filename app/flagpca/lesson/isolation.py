"""Isolates runs of code cells that share one interpreter."""

import ast
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import ismodule

import numpy as np

# Code that uses one of these names can mutate any module.
UNSAFE_NAMES = {"setattr", "delattr", "exec", "vars", "sys", "os", "builtins", "importlib"}


@contextmanager
def restore_library_settings() -> Iterator[None]:
    """On exit, reset warning filters, numpy's options, random seeds and matplotlib's state."""
    try:
        with warnings.catch_warnings(), np.errstate(), np.printoptions():
            yield
    finally:
        if random := sys.modules.get("numpy.random"):
            random.seed()
        if random := sys.modules.get("random"):
            random.seed()
        if matplotlib := sys.modules.get("matplotlib"):
            matplotlib.rcdefaults()
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")


def can_mutate_module(tree: ast.AST, variables: dict[str, object]) -> bool:
    """Return whether `tree` may mutate an imported module, as `plt.title = "x"` does."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) | ast.alias(name=name) | ast.ImportFrom(module=name) if name in UNSAFE_NAMES:
                return True
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(
                ast.Attribute(), _, ast.Store() | ast.Del()
            ):
                root_name = next((child.id for child in ast.walk(node.value) if isinstance(child, ast.Name)), "")
                if root_name != "self" and (
                    root_name not in variables or ismodule(variables[root_name]) or callable(variables[root_name])
                ):
                    return True
    return False
