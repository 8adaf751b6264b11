"""The shape of a result, which is that of `mope check --json`."""

from typing import Literal, TypedDict

Policy = Literal["nist", "nist-mfa"]


class Message(TypedDict):
    """English text, with a code that stays the same in every release."""

    code: str
    text: str


class Feedback(TypedDict):
    """The main weakness, and what would help. Empty at scores 3 and 4."""

    warning: Message | None
    suggestions: list[Message]


class Verdict(TypedDict):
    """A policy's answer."""

    accepted: bool
    refusals: list[Message]


class Span(TypedDict):
    """How `password[start:end]` is guessed. Some patterns add keys of their own."""

    start: int
    end: int
    pattern: str
    guesses_log10: float
    reversed: bool
    leet: bool


class Explanation(TypedDict):
    """How the estimate came about. It gives the password away, so treat it as the password."""

    spans: list[Span]
    surprise_bits: list[float]


class _OnRequest(TypedDict, total=False):
    verdict: Verdict
    explanation: Explanation


class Estimate(_OnRequest):
    """A password's rating. `verdict` comes with a policy, a least score or a least length."""

    guesses_log10: float
    score: int
    level: Literal["weak", "medium", "strong"]
    crack_times_seconds: dict[str, float]
    crack_times_display: dict[str, str]
    feedback: Feedback
    model: str
    truncated: bool
