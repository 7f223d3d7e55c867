import os
from textwrap import indent

import pytest

from sphinx_evidence.features.contracts import scan
from tests.command import run
from tests.contracts.samples import FIELDS, body, comment, fence
from tests.site import directive


@pytest.fixture(autouse=True)
def _day(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")  # 2026-05-28


@pytest.mark.parametrize("builder", ["html", "latex", "text", "epub"])
def test_a_fence_renders_as_a_record_with_no_warning(site, builder):
    site.page("a", fence(purpose="Keeps <b>tags</b> & 100% as text."), directive("external-contracts"))
    site.write("b.rst", "B\n=\n\n.. code-block:: external-contract\n\n" + body("   "))
    built = site.build(builder, strict=builder != "epub")
    assert (built.status, "lexer" in built.log) == (0, False)
    if builder == "html":
        assert "Keeps <b>tags</b> & 100% as text." in built.text("a", ".evidence-lead")
        assert FIELDS["purpose"] in built.text("b", ".evidence-lead")
        assert len(built.texts("a", ".evidence-register tbody tr")) == 2


def test_the_register_groups_by_source_and_follows_the_code(site):
    site.configure(evidence_file_url="https://git.example/{path}", evidence_contract_max_age_days=100)
    site.page("a", directive("external-contracts"))
    site.write(
        "code/a b.py", "\n" + comment() + comment(source=FIELDS["source"] + "#x", verified="2026-01-01")
    )
    site.write("code/c.go", comment("//", source="urn:rfc:9110"))
    built = site.build(strict=True)
    assert built.status == 0
    assert built.texts("a", ".evidence-register p.evidence-heading")[:2] == [
        "example.org/api",
        "urn:rfc:9110",
    ]
    assert built.texts("a", "td:nth-child(2)")[:2] == [
        "2026-03-02 · 87 days ago",
        "2026-01-01 · 147 days ago · stale",
    ]
    assert 'href="https://git.example/code/a%20b.py#L2"' in built.read("a.html")

    site.replace("code/c.go", "urn:rfc:9110", "no uri")
    built = site.build()
    assert (built.status, built.findings) == (1, [("code/c.go", 2, "contract-field")])
    assert "1 more is malformed" in built.text("a")
    assert built.read("a.html") == site.build(clean=True).read("a.html")


def test_a_malformed_record_fails_a_build_and_check_with_no_directive(site):
    site.write("a.py", comment(version=None))
    assert site.build().findings == [("a.py", 1, "contract-field")]
    assert run("check", site.source).exit_code == 1


def test_a_malformed_fence_is_reported_once_and_not_shown(site):
    site.page("a", fence(evidence="rumour"))
    built = site.build()
    assert built.findings == [("a.md", 6, "contract-field")]
    assert FIELDS["purpose"] not in built.text("a")


def test_a_record_under_only_stays_out_of_the_register(site):
    site.page("a", f"\n````{{only}} internal{fence()}````\n", indent(directive("external-contracts"), ""))
    assert FIELDS["purpose"] not in site.build().text("a")
    assert site.build(tags=["internal"], clean=True).text("a").count(FIELDS["purpose"]) == 2


def test_a_build_that_is_dated_back_does_not_put_a_record_in_the_future(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "315532800")
    site.page("a", fence(), fence(verified="2999-01-01"))
    assert site.build().findings == [("a.md", 15, "contract-field")]


def test_a_rebuild_opens_only_the_files_that_changed(site, monkeypatch):
    opened, read = [], scan._read
    monkeypatch.setattr(scan, "_COARSEST_CLOCK", 0)
    monkeypatch.setattr(scan, "_read", lambda path, *rest: opened.append(path) or read(path, *rest))
    record = "# external-contract" + ":\n#   source: nowhere\n"
    tool = site.write("tool.py", "#" * len(record))
    assert site.build().rules == [] and str(tool) in opened
    opened.clear()
    assert site.build().rules == [] and opened == []

    before = tool.stat()
    tool.write_text(record)
    os.utime(tool, ns=(before.st_atime_ns, before.st_mtime_ns))
    for _ in range(2):
        assert site.build().rules[0].startswith("contract-")
