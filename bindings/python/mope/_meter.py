"""The meter, with what is simpler in Python than in Rust: paths, pickling and columns."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeGuard

from . import _native

if TYPE_CHECKING:
    from typing_extensions import Self

File = str | os.PathLike[str] | bytes
"""A file's path or its bytes."""

_Arguments = tuple[bytes | None, Iterable[str], Iterable[str | bytes], Iterable[str]]


def _read(file: File) -> bytes:
    return file if isinstance(file, bytes) else Path(file).read_bytes()


def _is_name(pack: File) -> TypeGuard[str]:
    """Whether it names a built-in pack. No such name has a dot or a slash."""
    return isinstance(pack, str) and not any(mark in pack for mark in "./\\")


def _keep(words: Iterable[str]) -> Iterable[str]:
    """The words in a form that can be read twice. One string is left for the meter to refuse."""
    return words if isinstance(words, str) else tuple(words)


class Batch(NamedTuple):
    """Two columns in the order of the passwords: Arrow arrays for Arrow input, otherwise lists."""

    guesses_log10: Any
    score: Any


class Meter(_native.Meter):
    """A strength meter, which threads can share.

    `packs` lists built-in packs by name (`all`, which is the default, `core`, or a language such as
    `de`), and pack files to add. `model` is a meter file: a saved meter stands alone, and one from
    `mope distill` adds to the built-in packs. A file is a path or bytes.

    `words` are context words, such as a site's name and products, for which a policy may refuse a
    password. A `dictionary` only sets a price. Both have the likeliest word first.
    """

    _arguments: _Arguments

    def __new__(
        cls,
        model: File | None = None,
        words: Iterable[str] = (),
        packs: Iterable[File] = (),
        dictionary: Iterable[str] = (),
    ) -> Self:
        if isinstance(packs, str | bytes):
            raise TypeError("packs must be a list of names and files")
        packs, words, dictionary = list(packs), _keep(words), _keep(dictionary)
        names = [pack for pack in packs if _is_name(pack)]
        files = [_read(pack) for pack in packs if not _is_name(pack)]
        model = None if model is None else _read(model)
        meter = super().__new__(cls, model, words, names, files, dictionary)
        meter._arguments = (model, words, (*names, *files), dictionary)
        return meter

    def __reduce__(self) -> tuple[type[Self], _Arguments]:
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
