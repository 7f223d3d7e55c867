"""Seeded slips in outlines, infrastructure files, versions and records give a result or a refusal."""

import contextlib
import copy
import json
import random
import re
from pathlib import Path

import pytest

from sphinx_evidence.claims.outline import OutlineReader
from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.dependencies import Scheme
from sphinx_evidence.code.versions import read_versions
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.findings import Place
from sphinx_evidence.english.versions import stated_versions
from sphinx_evidence.history.record import Record, _parsed, differences
from sphinx_evidence.maps.validate import check_contract
from sphinx_evidence.markup.directive import Line, split_block
from tests.code.test_formats import DOCKERFILE
from tests.maps.outlines import outline
from tests.site import claim

ROUNDS = 60
SLIPS = [*"\n\t \"'`\\$#=:.,*-|<>(){}[]0²\0é", "", "${", "<<", "**", "||", "\n\n", "- ", "..", "9" * 5000]
FILES = {
    "Dockerfile": DOCKERFILE,
    "go.mod": 'module a\ngo 1.22\nrequire (\n\t"b.org/c" v1.2.3 // indirect\n)\nreplace b.org/c => ../c\n',
    "a.tf": 'a = 7 * 2\nresource "b" "c" {\n  d = { e = [1, "f${var.g}"] }\n  h = <<-X\n  i\n  X\n}\n',
    "pom.xml": "<p><properties><v>1.2</v></properties><d><artifactId>a</artifactId><v>${v}</v></d></p>",
    ".env": "export A=1 # b\nC=\"d\n${A:-2}\"\nE='f'\n",
    "a.properties": "a.b = 1\nc: d\\\n  e\\u00e9\n",
    "requirements.txt": "-r b.txt\nA[b]>=1.2,<2 ; os_name == 'nt' \\\n --hash=sha256:0\n-e git+a#egg=c\n",
    "a.yaml": "kind: A\nmetadata: {name: b}\nc:\n- name: d\n  image: ${E:-f:1.2}\n---\nkind: G\n",
}


def mutations(text):
    chance = random.Random(text)
    for _ in range(ROUNDS):
        parts = re.findall(r"\w+|\W", text)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(parts))
            parts[at : at + chance.randint(0, 2)] = [chance.choice(chance.choice([SLIPS, parts]))]
        yield "".join(parts)


@pytest.mark.parametrize("name", FILES)
def test_infrastructure_files(name):
    file = Path("/", name)
    for text in mutations(FILES[name]):
        code = Codebase(Path("/"), {file: text}.get)
        with contextlib.suppress(Unknown):
            for each in code.module(file).names():
                with contextlib.suppress(Unknown):
                    assert code.find(file, each).pin
                    code.find(file, each).value()


@pytest.mark.parametrize("text", [">=1.2, <2.0rc1 || ~> 3.x", "^1.2.3-beta.1", "a.org:50/b:1.2-c@sha256:0"])
def test_versions(text):
    for each in mutations(text):
        list(stated_versions(each, (0, len(each)), ["b"]))
        for versions in filter(None, (read_versions(each, scheme) for scheme in Scheme.__args__)):
            for direction in ("", ">=", ">", "<=", "<", "!="):
                assert versions.gives((1, 2), "", direction) in (True, False)


@pytest.mark.parametrize("suffix", ["md", "rst"])
def test_outlines(suffix):
    for text in mutations("\n".join(outline(suffix=suffix).split("\n")[2:-2])):
        lines = [Line(row, Place("/a", number)) for number, row in enumerate(["", *text.split("\n")], 1)]
        block = split_block(lines, (), markdown=suffix == "md", wraps=False)
        for finding in check_contract(OutlineReader(block, "cache", suffix == "md").read()).findings:
            assert 1 <= finding.line <= len(lines)


def test_what_longer_runs_have_found():
    file = Path("/a.tf")
    code = Codebase(Path("/"), {file: f"a = 007\nb = {'9' * 5000}\n"}.get)
    assert code.find(file, ("a",)).value().data == 7
    lines = [Line(row, Place("/a")) for row in ("", "   :name: a", "b")]
    assert split_block(lines, ["name"], markdown=False, wraps=False).text("name") == "a"


def test_records(site):
    site.write("cache.py", "TTL_SECONDS = 60\nSIZE = 500\n")
    site.page("a", claim(id="one-host"), outline())
    ours, chance = site.build().data, random.Random(0)
    for _ in range(ROUNDS):
        holder = theirs = copy.deepcopy(ours)
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (holder[key] and isinstance(holder[key], dict | list)) or chance.random() < 0.1:
                break
            holder = holder[key]
        holder[key] = chance.choice([None, "", "x", -1, True, [], [{}], {}, "9999-12-31"])
        if chance.random() < 0.3:
            del holder[key]
        with contextlib.suppress(Unreadable):
            list(differences(Record("a", _parsed(json.dumps(theirs).encode())), ours, Path("/")))
