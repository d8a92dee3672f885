"""The source of conventions.py, for the downloadable script and notebook."""

import re
from pkgutil import get_data


def _read_conventions() -> str:
    """Return the source of conventions.py, rewritten to import nothing from flagpca."""
    source = (get_data("flagpca.maths", "conventions.py") or b"").decode().partition("\n\n")[2]
    source = re.sub(r"(from flagpca.*\n)+\n", "", source).replace("Array", "np.ndarray")
    return f"{source}\n\ndef compute_gram(rows):\n    return rows @ rows.T"


CONVENTIONS = _read_conventions()  # at import, since a built site has the source only while its snapshot is taken
