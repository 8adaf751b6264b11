import django
import pytest
from django.conf import settings
from django.contrib.auth import password_validation
from django.core.exceptions import ImproperlyConfigured, ValidationError

settings.configure(INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes"])
django.setup()


def validators(**options):
    entry = {"NAME": "mope.django.StrengthValidator", "OPTIONS": options}
    return password_validation.get_password_validators([entry])


def codes(password, user=None, **options):
    try:
        password_validation.validate_password(password, user, validators(**options))
    except ValidationError as error:
        assert password not in str(error)
        return [each.code for each in error.error_list]
    return []


def test_weak_passwords_are_refused_with_advice():
    refusal, *advice = codes("letmein1")
    assert refusal == "lowScore" and advice
    assert codes("t7$Kq!9zV#e2Lw") == []
    assert codes("t7$Kq!9zV#e2Lw", policy="nist")[0] == "tooShort"
    assert password_validation.password_validators_help_texts(validators())


def test_the_users_details_and_the_sites_words_count():
    from django.contrib.auth.models import User

    password = "Quillfeatherzorblax"
    assert codes(password) == []
    assert "userInputs" in codes(password, User(last_name="Quillfeather"), words=["Zorblax"])


def test_a_least_length_is_enforced_and_announced():
    assert codes("t7$Kq!9zV#e2Lw", min_length=15)[0] == "minLength"
    [help_text] = password_validation.password_validators_help_texts(validators(min_length=15))
    assert "15" in help_text


def test_a_dictionary_counts():
    assert codes("vrunkelmipqueth", packs=["core"]) == []
    assert "lowScore" in codes("vrunkelmipqueth", packs=["core"], dictionary=["vrunkelmipqueth"])


@pytest.mark.parametrize(
    "options",
    [
        {"min_score": 5},
        {"min_length": -1},
        {"packs": ["klingon"]},
        {"policy": "x"},
        {"model": "missing.mope"},
    ],
)
def test_bad_options_fail_at_start(options):
    with pytest.raises(ImproperlyConfigured):
        validators(**options)
