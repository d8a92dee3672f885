"""The wheels that a plain checkout gets from PyPI, since Pyodide lacks these versions. A built site has copies."""

# The path is the file's BLAKE2b-256 hash.
PYPI_WHEEL_URLS = {
    "chardet": "https://files.pythonhosted.org/packages/"
    "9e/25/694070355ddebb0f78d648af2d2aa0098b874dbcb92b4a007fc124dbd9a5/chardet-7.9.0-py3-none-any.whl",
    "python-calamine": "https://files.pythonhosted.org/packages/"
    "ec/d2/1deaabc90f96dbef6392fb777f3371e323f15a7ec4f46c94a84d5a190041/"
    "python_calamine-0.12.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "tifffile": "https://files.pythonhosted.org/packages/"
    "6d/5c/6bdc75d22de9d0591afed2c791bb152add47d04620a3343b0fdde6615f14/tifffile-2027.1.6-py3-none-any.whl",
}
