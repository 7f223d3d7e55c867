import pytest

from tests.obligations.support import Repo


@pytest.fixture
def repo(tmp_path, monkeypatch):
    root = tmp_path.resolve() / "repo"
    root.mkdir()
    monkeypatch.chdir(root)
    return Repo(root)
