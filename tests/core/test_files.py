import errno
import os
import stat

import pytest

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import NotText, decode, shown_path, write_atomic


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_decoding_can_be_undone(mark, encoding):
    text = '{"title": "一 café"}\r\n'
    data = (mark + text).encode(encoding)
    decoded = decode(data)
    assert (decoded.text, decoded.encode(text)) == (text, data)


def test_bad_byte_has_its_line():
    with pytest.raises(NotText, match="0xE9") as caught:
        decode(b"one\ncaf\xe9\n")
    assert caught.value.line == 2


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and POSIX permissions")
def test_write_keeps_permissions_and_links(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_atomic(link, b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", 0o640)


def test_full_disk_loses_nothing(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    target = tmp_path / "target"
    target.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(EvidenceError, match="No space left"):
        write_atomic(target, b"new")
    assert (list(tmp_path.iterdir()), target.read_bytes()) == ([target], b"old")


def test_only_paths_inside_the_base_are_shortened(tmp_path):
    assert shown_path(tmp_path / "a" / "b", tmp_path) == "a/b"
    assert shown_path(tmp_path / "b", tmp_path / "a") == str(tmp_path / "b")
