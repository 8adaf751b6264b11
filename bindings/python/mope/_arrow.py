"""Rating an Arrow column from its buffers, with no Python object for each password."""

from __future__ import annotations

from typing import Any

try:
    import pyarrow as pa
except ImportError as error:
    raise ImportError("rating a column needs pyarrow; install it, or pass a list") from error

from . import _native

_TEXT = (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def rate(meter: _native.Meter, column: Any, threads: int) -> tuple[pa.Array, pa.Array]:
    """The guesses and the scores, with nulls where the column has them."""
    if not isinstance(column, pa.ChunkedArray):
        whole = hasattr(column, "__arrow_c_array__")
        column = pa.chunked_array([pa.array(column)] if whole else column)
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if len(column) == 0:
        return pa.array([], pa.float64()), pa.array([], pa.int8())
    if kind not in _TEXT:
        # Read as a number, 007 has already become 7, so casting would rate another password.
        raise TypeError(f"passwords must be a column of strings, not of {kind}; read it as text")
    if kind == pa.string_view() and column.type != kind:
        # Polars' categories. pyarrow cannot decode them as they are.
        column = column.cast(pa.dictionary(column.type.index_type, pa.large_string()))

    # Joining also makes a slice's buffers start at its first row and end at its last.
    passwords = pa.concat_arrays(column.cast(pa.large_string()).chunks)
    validity, offsets, data = passwords.buffers()
    rows = len(passwords)
    packed = (offsets[: 8 * (rows + 1)].to_pybytes(), data.to_pybytes())
    guesses, scores = meter._rate_packed(*packed, threads)
    return (
        pa.Array.from_buffers(pa.float64(), rows, [validity, pa.py_buffer(guesses)]),
        pa.Array.from_buffers(pa.int8(), rows, [validity, pa.py_buffer(scores)]),
    )
