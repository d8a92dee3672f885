"""Extracts text and data from a generated notebook."""

import pickle
import zlib
from base64 import b64decode


def get_markdown_text(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def load_embedded_data(notebook):
    """Return the variables that are pickled in the setup cell of `notebook`, by scope."""
    return pickle.loads(zlib.decompress(b64decode(notebook.cells[1].source.split('"')[1])))
