import pytest

from tests.audit.support import Project
from tests.sources.support import server

__all__ = ["server"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)
