"""A validator for Django's `AUTH_PASSWORD_VALIDATORS`."""

from __future__ import annotations

from collections.abc import Iterable

from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.utils.translation import gettext

from ._meter import File, Meter
from ._types import Policy


class StrengthValidator:
    """Refuses a password that is under `min_score` or `min_length` or fails `policy`, and says why.

    The user's `user_attributes` count as known to an attacker, and so do the site's own `words`.
    `model`, `packs` and `dictionary` are those of `mope.Meter`.
    """

    def __init__(
        self,
        min_score: int = 3,
        policy: Policy | None = None,
        user_attributes: Iterable[str] = ("username", "first_name", "last_name", "email"),
        words: Iterable[str] = (),
        model: File | None = None,
        min_length: int | None = None,
        packs: Iterable[File] = (),
        dictionary: Iterable[str] = (),
    ) -> None:
        if isinstance(user_attributes, str):
            raise ImproperlyConfigured("mope: user_attributes must be a list of names")
        self.min_score = min_score
        self.min_length = min_length
        self.policy = policy
        self.user_attributes = tuple(user_attributes)
        try:
            self.meter = Meter(model, words, packs, dictionary)
            self.meter.estimate("", policy=policy, min_score=min_score, min_length=min_length)
        except (OSError, TypeError, ValueError) as error:
            raise ImproperlyConfigured(f"mope: {error}") from error

    def validate(self, password: str, user: object = None) -> None:
        """Raises `ValidationError` with the refusals, then the warning and the suggestions."""
        # A custom user model may keep its name and address under other attributes.
        custom = [getattr(user, field, "") for field in ("USERNAME_FIELD", "EMAIL_FIELD")]
        values = (
            getattr(user, name, None) for name in dict.fromkeys([*self.user_attributes, *custom])
        )
        details = [str(value) for value in values if value]
        estimate = self.meter.estimate(
            password,
            details,
            policy=self.policy,
            min_score=self.min_score,
            min_length=self.min_length,
        )
        verdict = estimate.get("verdict")
        if verdict is None or verdict["accepted"]:
            return
        feedback = estimate["feedback"]
        messages = [*verdict["refusals"], feedback["warning"], *feedback["suggestions"]]
        raise ValidationError(
            [ValidationError(gettext(m["text"]), code=m["code"]) for m in messages if m]
        )

    def get_help_text(self) -> str:
        """What Django shows beside the field."""
        text = gettext("Your password must be hard to guess. Several unrelated words work well.")
        if self.min_length:
            text += " " + gettext("It needs at least %d characters.") % self.min_length
        return text
