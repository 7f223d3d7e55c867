"""Each stated limit refuses its input, in a process that has too little memory to take it in."""

import gzip
import subprocess
import sys
import zipfile

import pytest

from tests.command import run
from tests.sources.support import reply, server

resource = pytest.importorskip("resource")
__all__ = ["server"]
CAP = 700 * 2**20


def capped(folder, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))

    command = [sys.executable, "-m", "sphinx_evidence", *map(str, arguments)]
    result = subprocess.run(command, cwd=folder, preexec_fn=cap, capture_output=True, text=True, check=False)
    assert result.returncode in (1, 2)
    assert "Traceback" not in result.stderr
    return result.stdout + result.stderr


@pytest.mark.parametrize(
    ("file", "command", "words"),
    [
        ("a.json", "validate a.json", "limit of 50 MiB"),
        ("a.yaml", "validate a.yaml", "limit of 50 MiB"),
        ("a.json", "ledger --ledger a.json", "limit of 16 MiB"),
        ("a.txt", "cite a.txt some words", "larger than 50 MiB"),
        ("a.md", "audit a.md", "5 MiB"),
        ("evidence.lock", "check", "100 MiB"),
        ("a.yaml", "kb apply a.yaml", "limit of 64 MiB"),
        ("a.txt", "kb ingest a.txt", "larger than 50 MiB"),
        ("substrate-x/components/facts/FA-00001.md", "kb maintain", "limit of 4 MiB"),
    ],
)
def test_a_file_of_two_gibibytes_is_refused(site, file, command, words):
    if command.startswith("kb"):
        run("kb", "create", "--substrate", site.source / "substrate-x")
    with (site.source / file).open("wb") as stream:
        stream.truncate(2**31)
    assert words in capped(site.source, *command.split())


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.json", "[" * 10**6, "nested more than 200 deep"),
        ("a.json", '{"nodes": [' + "0," * 100_000 + "0]}", "100,000"),
        (
            "a.yaml",
            "a0: &a0 [xxxx]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
            "alias",
        ),
    ],
    ids=["deep", "long", "aliases"],
)
def test_a_small_map_that_would_grow_is_refused(site, name, text, words):
    site.write(name, text)
    assert words in capped(site.source, "validate", name)


def test_a_compressed_source_is_refused_before_it_is_unpacked(site, server):
    address = server.add("/", reply(gzip.compress(b" " * 2**24) * 64, Content_Encoding="gzip"))
    assert "larger than 50 MiB" in capped(site.source, "cite", address, "some words", "--allow-private")
    with (
        zipfile.ZipFile(site.source / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for _ in range(48):
            part.write(b" " * 2**24)
    assert "larger than 50 MiB" in capped(site.source, "cite", "a.docx", "some words")
