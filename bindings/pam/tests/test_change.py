"""Asking, judging, advising and failing closed."""

import hashlib

import pytest
from pam_harness import AUTHTOK_ERR, MAXTRIES, SERVICE_ERR, SILENT, STRONG, SUCCESS, Pam

NEW, RETYPE = "New password:", "Retype new password:"
WEAK = "qwertyuiop12"


def test_a_strong_password_is_confirmed_and_handed_on(pam: Pam) -> None:
    change = pam.change(STRONG, STRONG)
    assert (change.status, change.prompts, change.log) == (SUCCESS, [NEW, RETYPE], "")
    assert change.messages == f"stored {len(STRONG)} bytes"


@pytest.mark.parametrize(
    ("password", "reason", "advice"),
    [
        ("", "at least 12 characters", "Use several unrelated words"),
        ("qT7#vLp2x&", "at least 12 characters", "Add a few unrelated"),
        (WEAK, "too easy to guess", "Add a few unrelated"),
        ("walrus gherkin Z0RBLÄX oboe", "has banned", "Leave out words linked"),
        (b"walrus gherkin tundra ob\xf6e", "not UTF-8", "Set your terminal to UTF-8"),
    ],
)
def test_a_refusal_has_advice_and_another_try(
    pam: Pam, password: str | bytes, reason: str, advice: str
) -> None:
    change = pam.change(password, STRONG, STRONG)
    assert (change.status, change.prompts) == (SUCCESS, [NEW, NEW, RETYPE])
    assert reason in change.messages and advice in change.messages
    assert change.messages.endswith(f"stored {len(STRONG)} bytes")


@pytest.mark.parametrize(
    ("arguments", "tries", "status"),
    [("", 3, MAXTRIES), ("retry=2 enforce_for_root", 2, MAXTRIES), ("retry=1", 1, AUTHTOK_ERR)],
)
def test_tries_run_out(pam: Pam, arguments: str, tries: int, status: int) -> None:
    pam.configure(arguments=arguments)
    change = pam.change(*[WEAK] * tries, STRONG, STRONG)
    assert (change.status, change.prompts, change.stored) == (status, [NEW] * tries, False)


def test_a_mistyped_password_uses_a_try_and_the_next_is_judged(pam: Pam) -> None:
    change = pam.change(STRONG, WEAK, WEAK, STRONG, STRONG)
    assert (change.status, change.prompts) == (SUCCESS, [NEW, RETYPE, NEW, NEW, RETYPE])
    assert "do not match" in change.messages and "too easy" in change.messages


@pytest.mark.parametrize("answers", [[], [STRONG]])
def test_giving_up_changes_nothing(pam: Pam, answers: list[str]) -> None:
    change = pam.change(*answers)
    assert (change.status, change.stored) == (AUTHTOK_ERR, False)


def test_a_refused_password_is_not_left_for_a_later_module(pam: Pam) -> None:
    pam.configure("password required {mope}\npassword required {store} use_authtok\n", "retry=1")
    change = pam.change(WEAK)
    assert (change.status, change.stored) == (AUTHTOK_ERR, False)


def test_the_old_password_counts(pam: Pam) -> None:
    pam.configure("password requisite {mope}\npassword required {store} old use_authtok\n")
    new = STRONG + "2"
    assert pam.change(b"caf\xe9 au lait", new, new).status == SUCCESS
    change = pam.change(STRONG + "1", new, new)
    assert not change.stored and "too close to your previous password" in change.messages


@pytest.mark.parametrize(
    ("user", "gecos"),
    [("vrzlak.quimbrethoj", b""), ("vq", b"Vrzlak Quimbrethoj,Caf\xe9 2,,")],
)
def test_the_user_name_and_the_full_name_count(pam: Pam, user: str, gecos: bytes) -> None:
    password = "QuimbrethojVrzlak"
    assert pam.change(password, password, user="unknown").status == SUCCESS
    change = pam.change(password, password, user=user, gecos=gecos)
    assert not change.stored and "details of your account" in change.messages


def test_the_lists_count(pam: Pam) -> None:
    pam.policy.write_bytes(b"\xef\xbb\xbfblocklist = 'words.txt'\r\nbreached = 'pwned.txt'\r\n")
    (pam.folder / "words.txt").write_text("Quimbrethoj\n")
    digest = hashlib.sha1(STRONG.encode()).hexdigest().upper()
    (pam.folder / "pwned.txt").write_text(f"{digest}:9\r\n")
    change = pam.change(STRONG, "Qu1mbrethoj2031!", WEAK, WEAK)
    assert "data breach" in change.messages and "blocklist" in change.messages
    assert change.status == SUCCESS


@pytest.mark.parametrize("arguments", ["", "use_authtok"])
def test_an_earlier_modules_password_is_judged_with_no_prompt(pam: Pam, arguments: str) -> None:
    pam.configure("password requisite {store}\npassword requisite {mope}\n", arguments)
    for password, status in [(STRONG, SUCCESS), (WEAK, AUTHTOK_ERR)]:
        change = pam.change(password, password, STRONG, STRONG)
        assert (change.status, change.prompts) == (status, [NEW, RETYPE])


def test_use_authtok_with_no_earlier_module_refuses(pam: Pam) -> None:
    pam.configure(arguments="use_authtok")
    change = pam.change(STRONG, STRONG)
    assert (change.status, change.prompts) == (AUTHTOK_ERR, [])
    assert "use_authtok" in change.log


def test_silence_hides_the_advice_but_still_refuses(pam: Pam) -> None:
    change = pam.change(WEAK, WEAK, WEAK, flags=SILENT)
    assert (change.status, change.messages) == (MAXTRIES, "")


def assert_closed(pam: Pam, cause: str, prompts: int = 0) -> None:
    change = pam.change(STRONG, STRONG)
    assert (change.status, len(change.prompts), change.stored) == (SERVICE_ERR, prompts, False)
    assert cause in change.log and cause in change.messages


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("", "no rule"),
        ("min_score = ", "line 1 is not valid TOML"),
        ("min_score = 3\nminlen = 12", "line 2 has an unknown key"),
        ("blocklist = '%s%n.txt'", "%s%n.txt: No such file"),
        ('breached = "a\\u0000b"', "breach list"),
    ],
)
def test_an_invalid_policy_refuses_before_any_prompt(pam: Pam, policy: str, cause: str) -> None:
    pam.policy.write_text(policy)
    assert_closed(pam, cause)


def test_a_missing_or_unreadable_policy_refuses(pam: Pam) -> None:
    pam.policy.unlink()
    assert_closed(pam, "policy.toml: No such file")
    # Permissions would not stop root from reading it.
    pam.policy.mkdir()
    assert_closed(pam, "policy.toml: Is a directory")


def test_a_breach_list_that_fails_at_the_look_up_refuses(pam: Pam) -> None:
    pam.policy.write_text("breached = '.'")
    (pam.folder / "21BD1.txt").write_text("2DC183F740EE76F27B78EB39C8AD972A757:9\r\n")
    assert_closed(pam, "lacks the file of a prefix", prompts=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("minlen=12", "minlen is unknown"),
        ("retry=0", "retry= needs"),
        ("policy_file=policy.toml", "absolute path"),
    ],
)
def test_a_bad_argument_refuses(pam: Pam, arguments: str, cause: str) -> None:
    pam.configure(arguments=arguments)
    assert_closed(pam, cause)
