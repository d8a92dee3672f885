"""Serializes Python objects for transfer between workers.

The format is a pickle, followed by the out-of-band buffers of any large arrays, which pickling would copy twice more.
Pickles pass only between this page's workers: none is ever read from a file or a link.
"""

import pickle
from typing import Any

MIN_OUT_OF_BAND_BYTES = 100_000  # bytes
Serialized = list[bytes | memoryview]


def serialize(value: object) -> Serialized:
    """Return a pickle of `value`, followed by its out-of-band buffers."""
    buffers = []

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        if is_large := buffer.raw().nbytes >= MIN_OUT_OF_BAND_BYTES:
            buffers.append(buffer.raw())
        return not is_large

    return [pickle.dumps(value, protocol=5, buffer_callback=stays_inside), *buffers]


def deserialize(serialized: Any) -> Any:
    """Return the object in `serialized`, a result of `serialize` that arrived as a JavaScript array of Uint8Arrays."""
    pickled, *buffers = (chunk.to_memoryview() for chunk in serialized)
    return pickle.loads(pickled, buffers=buffers)
