"""The meter, with what is simpler in Python than in Rust: paths, pickling and columns."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native

if TYPE_CHECKING:
    from typing_extensions import Self


class Batch(NamedTuple):
    """Two columns in the order of the passwords: Arrow arrays for Arrow input, otherwise lists."""

    guesses_log10: Any
    score: Any


class Meter(_native.Meter):
    """A strength meter, which threads can share.

    `model` is a meter file's path or bytes, and defaults to the built-in model. `words` are an
    application's own, likeliest first: its name, its products, another language.
    """

    _arguments: tuple[bytes | None, Iterable[str]]

    def __new__(
        cls, model: str | os.PathLike[str] | bytes | None = None, words: Iterable[str] = ()
    ) -> Self:
        if model is not None and not isinstance(model, bytes):
            with open(os.fspath(model), "rb") as file:
                model = file.read()
        words = words if isinstance(words, str) else tuple(words)
        meter = super().__new__(cls, model, words)
        meter._arguments = (model, words)
        return meter

    def __reduce__(self) -> tuple[type[Self], tuple[bytes | None, Iterable[str]]]:
        return type(self), self._arguments

    def estimate_batch(self, passwords: Any, *, threads: int | None = None) -> Batch:
        """Rates many passwords on all cores, or on `threads`, without holding the GIL.

        Takes an iterable of strings, or a column that speaks Arrow: pyarrow's, Polars' or pandas'.
        A missing password gives missing results.
        """
        if threads is not None and threads < 1:
            raise ValueError("threads must be at least 1")
        if hasattr(passwords, "__arrow_c_array__") or hasattr(passwords, "__arrow_c_stream__"):
            from . import _arrow

            return Batch(*_arrow.rate(self, passwords, threads or 0))
        if isinstance(passwords, str):
            raise TypeError("passwords must be a list of strings; estimate rates a single one")

        passwords = list(passwords)
        present = [password for password in passwords if password is not None]
        guesses, scores = self._rate_strings(present, threads or 0)
        columns = [memoryview(guesses).cast("d").tolist(), list(scores)]
        if len(present) == len(passwords):
            return Batch(*columns)
        return Batch(
            *([None if p is None else next(c) for p in passwords] for c in map(iter, columns))
        )
