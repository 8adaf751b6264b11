"""What each language calls a password, a user and the like, from Django's translations."""

import gettext
from collections.abc import Iterator

import locales
import spelling
from files import Folders

# Django's messages, and the rank that their translations get.
MESSAGES = {
    "password": 10, "Password": 10, "Log in": 100, "user": 100, "username": 200,
    "New password": 200, "Change password": 400, "Old password": 400, "Welcome,": 100,
    "Administration": 400, "Home": 400, "Log out": 800, "email address": 800, "Password reset": 800,
    "superuser status": 2000, "permission": 2000, "group": 2000, "site": 2000, "session": 2000,
}  # fmt: skip


def terms(folders: Folders, code: str) -> Iterator[tuple[int, list[str]]]:
    """The rank and the words of each term."""
    for name in locales.DJANGO.get(code, [code]):
        pattern = f"django/contrib/*/locale/{name}/LC_MESSAGES/django.mo"
        for path in sorted(folders.python.glob(pattern)):
            with path.open("rb") as file:
                catalogue = gettext.GNUTranslations(file)
            for message, rank in MESSAGES.items():
                if (translated := catalogue.gettext(message)) != message:
                    yield rank, spelling.tokens(translated)
