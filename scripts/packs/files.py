"""Where the inputs are, and how plain files are read and written."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Folders(NamedTuple):
    """The data folder, what `rebuild` fetched from each registry, and where the results go."""

    data: Path
    npm: Path
    python: Path
    debian: Path
    work: Path
    sources: Path

    @classmethod
    def of(cls, data: Path, work: Path) -> "Folders":
        """The layout that `rebuild` makes in its work folder."""
        npm, python, debian = (work / "packages" / name for name in ["npm", "python", "debian"])
        return cls(data, npm, python, debian / "usr", work, work / "sources")


def lines(path: Path) -> list[str]:
    """The lines of a file. Only a line feed ends one, since a password may hold other breaks."""
    return [line for line in path.read_bytes().decode().replace("\r\n", "\n").split("\n") if line]


def counted(path: Path) -> list[tuple[int, str]]:
    """The rows of a `count<TAB>text` file."""
    rows = (line.split("\t", 1) for line in lines(path))
    return [(int(count), text) for count, text in rows]


def table(name: str) -> list[list[str]]:
    """The fields of one of the tables that are kept beside the scripts."""
    rows = lines(Path(__file__).with_name(name))
    return [row.split() for row in rows if not row.startswith("#")]


def model_written(kind: str) -> list[str]:
    """The entries of a list in `model-written`, best known first."""
    rows = lines(Path(__file__).with_name("model-written") / f"{kind}.txt")
    return [row for row in rows if not row.startswith("# ")]


def write(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Writes tab-separated rows, all at once so that no reader sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes("".join("\t".join(map(str, row)) + "\n" for row in rows).encode())
    partial.replace(path)
