import errno
import json
import os
import re
import signal
import subprocess
import sys
import threading

import pytest
import yaml

from tests.site import CONF, LIMIT, NOTES, a_map, claim, quoted
from tests.sources.support import reply, run, server

__all__ = ["server"]

PAGE = f"<h1>Prices</h1><p>Free.</p><h1 id=rate>Limits: rate</h1><p>{LIMIT}</p>"


def verify(site, *flags, **when):
    return run("verify", site.source, "--allow-private", *flags, **when)


def lock(site):
    return (site.source / "evidence.lock").read_text("utf-8")


def statuses(result):
    return [row["status"] for row in json.loads(result.stdout)["quotes"]]


@pytest.fixture
def cited(site, server, monkeypatch):
    """A site with one claim that quotes the server, and one that quotes a file."""
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1770000000")
    site.write("evidence.toml", "retries = 0\n")
    site.page("a", claim(id="web", source=server.add("/a", PAGE), excerpt=LIMIT), quoted(id="file"))
    return site


def test_a_build_reads_what_verify_found_and_warns_when_the_source_changes(cited, server):
    assert cited.build().claims["web"]["rating"] == "unverified"
    result = verify(cited)
    assert (result.exit_code, result.stdout) == (0, "2 quotes: 2 matched. Wrote evidence.lock.\n")
    assert "notes.txt" not in lock(cited)
    assert cited.build(strict=True).claims["web"]["rating"] == "verified"

    server.add("/a", PAGE.replace("100", "60"))
    result = verify(cited)
    assert result.exit_code == 1
    assert "The API allows [-100-] {+60+} requests" in result.stdout
    build = cited.build(strict=True)
    assert (build.status, build.rules, server.paths) == (1, ["quote-changed"], ["/a", "/a"])


def test_a_value_is_set_against_its_statement_as_in_a_build(site):
    site.write("limits.py", "LIMIT = 100\n")
    site.page("a", claim("It allows 100 calls.", source="limits.py#LIMIT"))
    report = json.loads(verify(site, "--json").stdout)
    assert (report["ok"], report["findings"]) == (True, [])
    site.write("limits.py", "LIMIT = 60\n")
    result = verify(site, "--json")
    assert (result.exit_code, statuses(result)) == (1, ["changed"])
    assert [item["rule"] for item in json.loads(result.stdout)["findings"]] == ["value-changed"]


def test_check_writes_nothing_and_fails_on_a_difference(cited, server):
    """@evidence docs/rules/sources.md#lock-outdated
    A source that differs from the lock fails `verify --check`.
    """
    assert verify(cited, "--check").exit_code == 1
    assert not (cited.source / "evidence.lock").exists()
    verify(cited)
    before = lock(cited)
    assert verify(cited, "--check", day="2027-01-01").exit_code == 0
    server.add("/a", PAGE.replace("100", "60"))
    result = verify(cited, "--check", "--format", "sarif")
    rules = {item["ruleId"] for item in json.loads(result.stdout)["runs"][0]["results"]}
    assert (result.exit_code, rules, lock(cited)) == (1, {"lock-outdated", "quote-changed"}, before)
    verify(cited)
    assert verify(cited, "--check").exit_code == 0


def test_an_unreachable_source_fails_only_on_request(cited, server):
    verify(cited)
    server.add("/a", reply(status=403))
    for flags in ([], ["--check"]):
        result = verify(cited, *flags)
        assert (result.exit_code, "it was matched on 2026-02-01" in result.stdout) == (0, True)
        assert verify(cited, *flags, "--fail-unreachable").exit_code == 1


def test_a_skipped_host_is_left_alone_with_its_records(cited, server):
    verify(cited)
    before = lock(cited)
    cited.write("evidence.toml", 'skip-hosts = ["127.*"]\n')
    cited.page("b", claim(source=server.base + "/b", excerpt=LIMIT))
    result = verify(cited, "--fail-unreachable")
    assert (result.exit_code, lock(cited), server.paths) == (0, before, ["/a"])
    assert "skip-hosts" in result.stdout


def test_unused_records_are_pruned_unless_an_error_may_hide_their_quotes(cited, server):
    verify(cited)
    cited.page("a", "\n```{evidence-map} missing.json\n```\n")
    result = verify(cited)
    assert (result.exit_code, "missing-map" in result.stdout, server.base in lock(cited)) == (1, True, True)
    cited.page("a")
    assert "less 1 unused record" in verify(cited).stdout
    assert server.base not in lock(cited)


def test_a_retired_decision_never_fails_the_run(site, server):
    body = claim(source=server.add("/a", PAGE), excerpt="Words that the page has never had.")
    site.write("adr/0001-old.md", f"---\nstatus: rejected\n---\n# 1. Old\n{body}")
    result = verify(site, "--json")
    assert (result.exit_code, statuses(result)) == (0, ["not-found"])


def test_fix_rewrites_locators_wherever_they_are_and_nothing_else(site, server):
    address = server.add("/a", PAGE)
    data = a_map()
    data["sources"][0] |= {"url": address, "locator": "Section: Prices"}
    data["sources"][1] |= {"locator": "L77"}
    inline = f"\n```{{evidence-map}}\n:name: inline\n\n{yaml.safe_dump(data)}```\n"
    files = {
        "map.json": json.dumps(data),
        "a.md": "# A\n\n```{evidence-map} map.json\n```\n" + inline + quoted(locator='"L1"'),
        "b.md": "# B\n" + 2 * quoted(source="notes.txt#L1", locator=""),
        "c.rst": f"C\n=\n\n.. claim:: S\n\n   .. claim-source:: {address}\n"
        f"      :locator: Section: Prices\n\n      {LIMIT}\n".replace("\n", "\r\n"),
    }
    for name, text in files.items():
        site.write(name, text.encode())
    assert statuses(verify(site, "--json")) == ["moved"] * 8

    assert statuses(verify(site, "--fix", "--only-unchecked", "--json")) == ["matched"] * 8
    for name, text in files.items():
        right = text.replace("'Section: Prices'", "'Section: Limits: rate'").replace("L77", "L4")
        right = right.replace("Section: Prices", "Section: Limits: rate").replace("L1", "L3")
        assert (site.source / name).read_bytes().decode() == right
    assert (server.paths, lock(site).count(address)) == (["/a", "/a"], 1)
    assert verify(site, "--check").exit_code == 0


FILL = "def fill(app, name, source):\n    source[0] = source[0].replace('LINES', 'L1')\n"


def test_fix_says_what_to_write_where_it_cannot_edit(site):
    page = site.page("a", quoted(locator="LINES"))
    site.write("conf.py", CONF + "def setup(app):\n    app.connect('source-read', fill)\n" + FILL)
    before = page.read_bytes()
    assert "change the locator to `L3` by hand" in verify(site, "--fix").stdout
    assert page.read_bytes() == before


def test_a_merge_conflict_fails_the_build_until_verify_resolves_it(cited):
    verify(cited)
    good = lock(cited)
    header, record = good.split("\n\n")
    cited.write("evidence.lock", f"{header}\n\n<<<<<<< ours\n{record}=======\n{record}>>>>>>> theirs\n")
    assert cited.build().findings == [("evidence.lock", 3, "invalid-lock")]
    assert verify(cited, "--check").exit_code == 1
    result = verify(cited)
    assert (result.exit_code, "merge conflict" in result.stdout, lock(cited)) == (0, True, good)


@pytest.mark.parametrize("text", ["not a lock\n", '{"format": "sphinx-evidence-lock", "version": 9}\n'])
def test_a_lock_that_cannot_be_read_is_not_overwritten(cited, text):
    cited.write("evidence.lock", text)
    result = verify(cited, "--json")
    assert (result.exit_code, statuses(result), lock(cited)) == (1, ["matched"] * 2, text)


def test_a_full_disk_damages_nothing(cited, server, monkeypatch):
    verify(cited)
    before, files = lock(cited), set(cited.source.iterdir())
    server.add("/a", PAGE.replace("100", "60"))

    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", no_space)
    result = verify(cited)
    assert (result.exit_code, lock(cited), set(cited.source.iterdir())) == (2, before, files)
    assert "No space left" in result.stderr
    assert "1 changed" in result.stdout


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_keeps_what_it_had_finished(cited, server, stop):
    reached = threading.Event()
    # Archived copies are asked for only when every original is done.
    slow = server.add("/slow", lambda handler: reached.set() or server.closing.wait())
    cited.page("b", claim(source=server.base + "/gone", archive=slow, excerpt=LIMIT))
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from sphinx_evidence.cli import main; main()"
    )
    command = [sys.executable, "-c", code, "verify", cited.source, "--allow-private"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert reached.wait(60)
        process.send_signal(stop)
        assert (process.communicate()[1].strip(), process.returncode) == ("interrupted", 2)
    assert [json.loads(row).get("status") for row in lock(cited).split("\n\n")] == [None, "matched"]


def test_a_file_outside_the_project_is_not_read(site):
    (site.folder / "notes.txt").write_text(NOTES)
    site.page("a", quoted(source="../notes.txt"))
    result = verify(site)
    assert (result.exit_code, "outside the project" in result.stdout) == (0, True)
    assert not (site.source / "evidence.lock").exists()


def lock_a_change(site, server):
    """A site whose one web quote was found, and has since changed."""
    address = server.add("/a", "<h1>Limits</h1><p>It allows 100 requests.</p>")
    site.write("evidence.toml", "")
    site.page(
        "a", claim(id="a", source=address, excerpt="It allows 100 requests.", locator="Section: Limits")
    )
    assert run("verify", site.source, "--allow-private").exit_code == 0
    server.add("/a", "<h1>Limits</h1><p>It allows 60 requests.</p>")
    assert run("verify", site.source, "--allow-private").exit_code == 1
    return site.source / "evidence.lock"


def test_respelling_a_locator_does_not_clear_a_change(site, server):
    lock_a_change(site, server)
    site.replace("a.md", "Section: Limits", "Section: limits")
    assert site.build().rules == ["quote-changed"]
    assert run("verify", site.source, "--allow-private", "--only-unchecked").exit_code == 1
    assert site.build().rules == ["quote-changed"]


def test_verifying_one_site_keeps_the_records_of_another(site, server):
    lock = lock_a_change(site, server)
    before = lock.read_bytes()
    site.write("api/conf.py", (site.source / "conf.py").read_text())
    site.write("api/index.md", "# API\n")
    assert run("verify", site.source / "api", "--allow-private").exit_code == 0
    assert lock.read_bytes() == before
    (site.source / "a.md").unlink()
    assert "less 1 unused record" in run("verify", site.source / "api", "--allow-private").stdout


def test_a_record_dated_in_the_future_verifies_nothing(site, server):
    lock = lock_a_change(site, server)
    lock.write_text(re.sub(r'"\d{4}-', '"2999-', lock.read_text().replace('"changed"', '"matched"')))
    shown = site.build().claims["a"]
    assert (shown["rating"], "in the future" in shown["reason"]) == ("unverified", True)


def test_fix_leaves_a_locator_alone_when_it_may_have_found_a_twin(site):
    site.write("a.py", "\ndef upload():\n    timeout = 5\n\ndef download():\n    timeout = 30\n")
    page = site.page("a", claim(source="a.py", excerpt="timeout = 30", locator="L2"))
    assert "cannot fix: what was found may be another place" in run("verify", site.source, "--fix").stdout
    assert ":locator: L2\n" in page.read_text()


def test_fix_remembers_that_a_web_quote_had_a_twin(site, server):
    twins = "First:\nCalls are logged.\nAnd then:\nCalls are logged.\n"
    address = server.add("/a.txt", twins)
    page = site.page("a", claim(id="a", source=address, excerpt="Calls are logged.", locator="L2"))
    run("verify", site.source, "--allow-private")
    server.add("/a.txt", twins.replace("Calls are logged.", "-", 1))
    for _ in range(2):
        run("verify", site.source, "--allow-private", "--fix")
        assert (":locator: L2\n" in page.read_text(), site.build().claims["a"]["rating"]) == (
            True,
            "plausible",
        )
