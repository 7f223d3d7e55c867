import shutil

import pytest

from tests.history.support import Repo


@pytest.fixture
def repo(tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    return Repo(tmp_path / "repo")
