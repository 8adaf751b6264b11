"""Tells how many guesses a password would take.

>>> import mope
>>> mope.estimate("t7$Kq!9zV#e2Lw^p")["score"]
4
"""

from ._meter import Batch, Meter
from ._native import __version__
from ._types import Estimate, Explanation, Feedback, Message, Policy, Span, Verdict

__all__ = [
    "Batch",
    "Estimate",
    "Explanation",
    "Feedback",
    "Message",
    "Meter",
    "Policy",
    "Span",
    "Verdict",
    "__version__",
    "estimate",
    "estimate_batch",
    "model_id",
    "zxcvbn",
]

_builtin = Meter()

estimate = _builtin.estimate
estimate_batch = _builtin.estimate_batch
zxcvbn = _builtin.zxcvbn
model_id = _builtin.id
