from collections.abc import Iterable, Sequence
from typing import Any

from typing_extensions import Self

from ._types import Estimate, Policy

__version__: str

class Meter:
    def __new__(
        cls,
        model: bytes | None,
        words: Iterable[str],
        names: Sequence[str],
        files: Sequence[bytes],
        dictionary: Iterable[str],
    ) -> Self: ...
    @property
    def id(self) -> str:
        """The id of its packs together. Scores can change when it does."""

    def estimate(
        self,
        password: str,
        user_inputs: Iterable[str] | None = None,
        *,
        previous: str | None = None,
        policy: Policy | None = None,
        min_score: int | None = None,
        min_length: int | None = None,
        explain: bool = False,
    ) -> Estimate:
        """Rates a password.

        `user_inputs` are account details that an attacker knows, and `previous` is the password
        that this one replaces. `policy`, `min_score` or `min_length` adds a `verdict`.
        """

    def zxcvbn(
        self,
        password: str,
        user_inputs: Iterable[object] | None = None,
        max_length: int | None = None,
    ) -> dict[str, Any]:
        """Rates a password, and returns a dict with the keys of zxcvbn's, the password among them.

        Raises `ValueError` if `max_length` is given and the password is longer.
        """

    def _rate_strings(self, passwords: Iterable[str], threads: int) -> tuple[bytes, bytes]: ...
    def _rate_packed(self, offsets: bytes, data: bytes, threads: int) -> tuple[bytes, bytes]: ...
