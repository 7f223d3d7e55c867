import json

from tests.command import run
from tests.site import quoted


def test_check_names_the_muted_pages_and_warns_on_the_others(site, monkeypatch):
    for name in ("adr/0001-old", "02-v1-api"):
        site.page(name, "\nStatus: deprecated\n", quoted(excerpt="Words that the notes never had."))
    monkeypatch.chdir(site.source)
    text, data = run("check"), json.loads(run("check", "--json").stdout)
    assert text.exit_code == 1
    assert "adr/0001-old.md: muted, as a deprecated decision record" in text.stderr
    assert data["muted"] == [{"page": "adr/0001-old", "file": "adr/0001-old.md", "status": "deprecated"}]
    assert {item["file"] for item in data["findings"]} == {"02-v1-api.md"}
