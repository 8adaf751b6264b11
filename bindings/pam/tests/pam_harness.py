"""Runs the built module under the real libpam, with a private configuration folder."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
MODULE = Path(os.environ.get("PAM_MOPE", HERE / "../../target/debug/libpam_mope.so")).resolve()

SUCCESS, SERVICE_ERR, MAXTRIES, AUTHTOK_ERR = 0, 3, 11, 20
SILENT = 0x8000

STRONG = "walrus gherkin tundra oboe"
POLICY = """
standard = "nist-mfa"
min_length = 12
min_score = 3
banned_words = ["Zorblax"]
"""
STACK = """
password requisite {mope}
password required {store} use_authtok
"""


@dataclass
class Change:
    """What the application saw."""

    status: int
    prompts: list[str]
    messages: str
    log: str

    @property
    def stored(self) -> bool:
        return "stored" in self.messages


def build(folder: Path) -> None:
    """Compiles the application, and the module that stands in for pam_unix."""
    gcc = ["gcc", "-Wall", "-Wextra", "-Werror", "-U_FORTIFY_SOURCE", "-o"]
    for output, source, flags in [
        ("application", "application.c", ["-rdynamic"]),
        ("store.so", "store.c", ["-shared", "-fPIC"]),
    ]:
        subprocess.run([*gcc, folder / output, HERE / source, *flags, "-lpam"], check=True)


class Pam:
    """A configuration folder, which starts with `POLICY` and `STACK`."""

    def __init__(self, built: Path, folder: Path) -> None:
        self.built, self.folder = built, folder
        self.policy = folder / "policy.toml"
        self.policy.write_text(POLICY)
        (folder / "other").write_text("password required pam_deny.so\n")
        self.configure()

    def configure(self, stack: str = STACK, arguments: str = "") -> None:
        mope = f"{MODULE} policy_file={self.policy} {arguments}"
        (self.folder / "test").write_text(stack.format(mope=mope, store=self.built / "store.so"))

    def start(
        self, user: str = "ada", gecos: bytes = b"", flags: int = 0
    ) -> subprocess.Popen[bytes]:
        command = [self.built / "application", self.folder, user, gecos, str(flags)]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=self.folder)

    def change(
        self, *answers: str | bytes, user: str = "ada", gecos: bytes = b"", flags: int = 0
    ) -> Change:
        """Types the answers, and checks that none of them is shown or logged."""
        typed = [it.encode() if isinstance(it, str) else it for it in answers]
        process = self.start(user, gecos, flags)
        output, errors = process.communicate(b"".join(line + b"\n" for line in typed))
        assert (process.returncode, errors) == (0, b"")
        assert not any(line in output for line in typed if len(line) > 3)
        lines = [line.partition(": ") for line in output.decode().splitlines()]

        def said(kind: str) -> list[str]:
            return [text.strip() for label, _, text in lines if label == kind]

        status = int(said("status")[0])
        return Change(status, said("prompt"), "\n".join(said("message")), "\n".join(said("log")))
