import json

import pytest

from tests.site import a_map
from tests.sources.builders import lines, pdf
from tests.sources.support import run, server

__all__ = ["server"]

PAGE = """<title>Quotas | Example</title><meta property="og:title" content="Quotas">
<meta property="og:site_name" content="Example">
<meta property="article:published_time" content="2025-03-02T10:00Z">
<ul><li>Requests a minute</ul><h2 id="other">Other</h2><h2>Limits</h2>
<p>Be brief. The API, e.g. v2.1, allows <b>100 requests</b> a minute. It resets hourly.</p>"""
AWKWARD = [
    "Use `max_size` and *args, not [x](y) or <b> & $5 |now| ref_ \\n.",
    ':locator: "Quoted" first #42: then {braces} ~~~ ```.',
    "--- .. note:: 1. not a list...",
    "接続数の上限は百件です。",
]


def cite(*arguments):
    return run("cite", "--allow-private", *arguments)


def test_a_few_words_give_the_sentence_with_everything_filled_in(server):
    address = server.add("/a", PAGE)
    result = cite(address + "#other", "REQUESTS A minute")
    assert result.stdout.splitlines() == [
        "````{claim} The API, e.g. v2.1, allows 100 requests a minute.",
        ":id: requests-a-minute",
        "",
        f"```{{claim-source}} {address}",
        ":title: Quotas",
        ":publisher: Example",
        ":locator: Section: Limits",
        ":published: 2025-03-02",
        ":accessed: 2026-02-01",
        "",
        "The API, e.g. v2.1, allows 100 requests a minute.",
        "```",
        "````",
    ]
    assert "passage 1 of 2" in result.stderr
    assert "\nRequests a minute\n" in cite(address, "Requests a minute", "--occurrence", 2).stdout


def test_a_date_is_never_invented(server):
    data = pdf([lines("Manual."), lines("Old words. It has a simple imple-", "mentation. More.")])
    result = cite(server.add("/a.pdf", data), "simple implementation", "--format", "map")
    source = json.loads(result.stdout)
    assert (source["date"], source["locator"]) == ("", "p. 2")
    assert source["excerpt"] == "Old words. It has a simple implementation. More."
    assert "gives no date" in result.stderr


def test_words_that_are_not_there_and_a_source_that_is_not(server):
    result = cite(server.add("/a", PAGE), "allows 500 requests a minute")
    assert (result.exit_code, result.stdout, "[-500-] {+100+}" in result.stderr) == (1, "", True)
    result = cite(server.base + "/none", "words")
    assert (result.exit_code, "HTTP 404" in result.stderr) == (2, True)
    assert "--allow-private" in run("cite", server.base + "/a", "words").stderr
    assert cite(server.base + "/a", "resets", "--occurrence", 2).exit_code == 2


@pytest.mark.parametrize(("name", "title"), [("deep/a.md", "# A\n"), ("deep/a.rst", "A\n=\n")])
def test_what_it_prints_builds_and_is_verified(site, server, monkeypatch, name, title):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1770000000")
    site.write("evidence.toml", "")
    prose = site.write("data/odd words.markdown", '# "Odd"\n\nIntro words.')
    text = site.write("data/odd.text", "\n\n".join(AWKWARD).encode())
    code = site.write("data/limits.py", "import os\n\nMAX_TRIES = 3  # then give up\n")
    wanted = [(server.add("/a", PAGE), "100 requests"), (code, "MAX_TRIES"), (prose, "Intro")]
    wanted += [(text, words) for words in AWKWARD]
    printed = [
        cite("--for", site.source / name, "--id", f"c{number}", "--", address, words).stdout
        for number, (address, words) in enumerate(wanted)
    ]
    site.write(name, "\n".join([title, *printed]).encode())
    assert run("verify", site.source, "--allow-private").exit_code == 0
    build = site.build(strict=True)
    assert build.status == 0, build.log
    assert [claim["rating"] for claim in build.claims.values()] == ["verified"] * len(wanted)
    assert ":locator: L3" in printed[1]


def test_a_map_source_validates_and_verifies(site, server):
    data = a_map(updatedAt="2026-02-01")
    data["sources"][0] = json.loads(
        cite(server.add("/a", PAGE), "resets", "--for", "m.json", "--id", "s1").stdout
    )
    assert run("verify", site.write("m.json", data), "--allow-private").exit_code == 0


@pytest.mark.parametrize(("name", "title"), [("deep/a.md", "# A\n"), ("deep/a.rst", "A\n=\n")])
def test_a_name_gets_its_value_or_its_pin_and_a_folder_is_searched(site, name, title):
    site.write("evidence.toml", "")
    code = site.write("pkg/a.py", "HOST = 'a b'\nclass C:\n    TRIES = 3\ndef stops(n):\n    return n > 2\n")
    wanted = [[f"{code}#HOST"], [f"{code}#stops"], [code.parent, "TRIES"], [site.source, "return n"]]
    wanted.append([f"{code}#stops", "return n"])
    printed = [
        cite("--for", site.source / name, "--id", f"c{n}", *each).stdout for n, each in enumerate(wanted)
    ]
    assert ("/pkg/a.py#stops@" in printed[1], ":source: /pkg/a.py#C.TRIES=3\n" in printed[2]) == (True, True)
    site.write(name, "\n".join([title, *printed]).encode())
    assert [claim["rating"] for claim in site.build(strict=True).claims.values()] == ["verified"] * 5
    missing = cite(f"{code}#HOSTS")
    assert (missing.exit_code, "did you mean `HOST`?" in missing.stderr) == (1, True)
