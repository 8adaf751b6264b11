from pathlib import Path

import pytest
from pam_harness import MODULE, Pam, build


@pytest.fixture(scope="session")
def built(tmp_path_factory: pytest.TempPathFactory) -> Path:
    assert MODULE.exists(), "build the module first, as `.ci/bindings pam` does"
    folder = tmp_path_factory.mktemp("built")
    build(folder)
    return folder


@pytest.fixture
def pam(built: Path, tmp_path: Path) -> Pam:
    return Pam(built, tmp_path)
