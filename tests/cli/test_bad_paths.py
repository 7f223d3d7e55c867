import errno
import os

import pytest

from tests.command import run

COMMANDS = [
    "check",
    "verify",
    "init",
    "validate",
    "map",
    "audit",
    "contracts",
    "ledger export",
    "demo --no-open --out",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_name_that_is_too_long_is_no_traceback(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*command.split(), "n" * 300 + ".json")
    assert result.exit_code == 2, result.output


@pytest.mark.parametrize("command", ["check", "verify", "audit", "contracts"])
def test_a_folder_that_cannot_be_entered_is_one_line(command, tmp_path, monkeypatch):
    (tmp_path / "shut/docs").mkdir(parents=True)

    def refusing(call):
        def refuse(path, *args, **kwargs):
            if "shut/" in str(path):
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return call(path, *args, **kwargs)

        return refuse

    monkeypatch.chdir(tmp_path)
    for name in ("stat", "scandir"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    result = run(command, "shut/docs")
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1), result.output
