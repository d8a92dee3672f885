"""The built-in lesson's figures and cells, in page order. Figures with a `name` key are listed separately."""

import re

from flagpca.chapters import BUILT_IN
from flagpca.chapters.catalogue import get_built_in_outline, get_markdown_path
from flagpca.lesson import chapter
from flagpca.site.markdown.document import read_document, walk_tokens
from flagpca.site.markdown.plan import is_cell

get_built_in_outline()  # which imports every figure
_BLOCKS = {
    name: [
        token.meta["block"]
        for token in walk_tokens(read_document(name, get_markdown_path(name)).tokens)
        if token.type == "block" and token.meta["block"].kind == "figure" and "name" not in token.meta["block"].keys
    ]
    for name in BUILT_IN
}
FIGURES_BY_CHAPTER = {name: [block.words[0] for block in blocks] for name, blocks in _BLOCKS.items()}
FIGURES = [figure for figures in FIGURES_BY_CHAPTER.values() for figure in figures]
NAMED_FIGURES = re.findall(
    r"(?m)^::: figure .*name=(\S+)", "".join(get_markdown_path(name).read_text("utf-8") for name in BUILT_IN)
)
IMAGES_ONLY = tuple(figure for figure in FIGURES if chapter.FIGURES[figure].only == "images")
_CODE = {
    block.words[0]: token.content.rstrip()
    for blocks in _BLOCKS.values()
    for block in blocks
    for token in filter(is_cell, block.tokens)
}
CELLS = {name: code for name, code in _CODE.items() if name not in IMAGES_ONLY}
IMAGE_CELLS = {name: _CODE[name] for name in IMAGES_ONLY}
