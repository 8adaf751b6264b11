"""The real `passwd` and `pam_unix`, in a chroot that has its own accounts and configuration."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from pam_harness import MODULE, POLICY, STRONG

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can enter a chroot")

ADA = 4321
# The lines of docs/pam.md.
STACK = """
password requisite pam_mope.so
password required pam_unix.so use_authtok yescrypt
"""


def copy_with_libraries(program: Path, root: Path, place: Path | None = None) -> None:
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    libraries = [Path(path) for path in re.findall(r"(/\S+) \(0x", listing)]
    for source, target in [(program, place or program), *zip(libraries, libraries, strict=True)]:
        copy = root / target.relative_to("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, copy)


@pytest.fixture
def root(tmp_path: Path) -> Path:
    unix = next(Path("/lib").glob("*/security/pam_unix.so"))
    copy_with_libraries(Path("/usr/bin/passwd"), tmp_path)
    copy_with_libraries(unix, tmp_path)
    copy_with_libraries(MODULE, tmp_path, unix.with_name("pam_mope.so"))
    for name, text in {
        "passwd": f"root:x:0:0::/:/\nada:x:{ADA}:{ADA}:Vrzlak Quimbrethoj,,,:/:/\n",
        "shadow": "root:*:20000::::::\nada:*:20000::::::\n",
        "login.defs": "",
        "pam.d/passwd": STACK,
        "mope/policy.toml": POLICY,
    }.items():
        (tmp_path / "etc" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "etc" / name).write_text(text)
    return tmp_path


def passwd(root: Path, uid: int, *answers: str) -> tuple[bool, str]:
    """Whether the hash changed, and what `passwd` said. It has the IDs that setuid would give."""

    def enter() -> None:
        os.chroot(root)
        os.chdir("/")
        os.setresuid(uid, 0, 0)

    before = (root / "etc/shadow").read_text()
    typed = "".join(answer + "\n" for answer in answers)
    command = ["/usr/bin/passwd", "ada"]
    run = subprocess.run(
        command, input=typed, capture_output=True, text=True, preexec_fn=enter, check=False
    )
    changed = (root / "etc/shadow").read_text() != before
    assert changed == (run.returncode == 0), run.stderr
    return changed, run.stderr


def test_passwd_holds_root_and_the_user_to_the_policy(root: Path) -> None:
    changed, said = passwd(root, 0, *["qwertyuiop12"] * 6)
    assert not changed and said.count("too easy to guess") == 3
    assert passwd(root, 0, STRONG, STRONG)[0]

    new = "marmot kettle fjord sonnet"
    changed, said = passwd(root, ADA, STRONG, STRONG + "1", "QuimbrethojVrzlak", new, new)
    assert changed and "previous password" in said and "details of your account" in said

    (root / "etc/mope/policy.toml").unlink()
    changed, said = passwd(root, ADA, new, STRONG, STRONG)
    assert not changed and "/etc/mope/policy.toml" in said
