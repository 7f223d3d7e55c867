import hashlib
import json

import pytest
import yaml

from sphinx_evidence.maps.read import load_map
from sphinx_evidence.maps.validate import check_contract
from tests.site import LIMIT, NOTES, a_map
from tests.sources.support import run, server

__all__ = ["server"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "notes.txt").write_text(NOTES)
    return tmp_path


def save(folder, **first_source):
    data = a_map()
    data["sources"][0] |= first_source
    path = folder / "map.json"
    path.write_text(json.dumps(data, indent=2) + "\n")
    return path


def test_the_report_and_the_block_have_the_contracts_fields(folder, server):
    page = f"<h1>Limits</h1><p>{LIMIT}</p>"
    path = save(folder, url=server.add("/a", page), locator="Section: Limits")
    result = run("verify", path, "--allow-private", "--write", "--json")
    report, saved = json.loads(result.stdout), json.loads(path.read_text())
    assert (result.exit_code, report["ok"], report["output"]) == (0, True, str(path))
    assert report["receipt"] == check_contract(load_map(path)).receipt
    assert saved["updatedAt"] == saved["sources"][0]["retrievedAt"] == "2026-02-01"
    assert saved["sources"][0]["verification"] == {
        "checkedAt": "2026-02-01T12:00:00.000Z",
        "contentSha256": hashlib.sha256(page.encode()).hexdigest(),
        "excerptSha256": hashlib.sha256(LIMIT.encode()).hexdigest(),
        "finalUrl": server.base + "/a",
        "locatorStatus": "matched",
        "method": "normalized-excerpt-match",
        "status": "verified",
    }
    assert saved["sources"][1]["verification"]["finalUrl"] == "./notes.txt"
    assert [(row["sourceId"], row["status"]) for row in report["results"]] == [
        ("s1", "verified"),
        ("s2", "verified"),
    ]


@pytest.mark.parametrize(
    ("change", "status", "shown"),
    [
        ({"excerpt": LIMIT.replace("100", "10")}, "mismatch", "[-10-] {+100+}"),
        ({"locator": "L1"}, "mismatch", "it is at `L3`"),
        ({"url": "./gone.txt"}, "unreachable", "the file does not exist"),
        ({"url": "./map.json"}, "mismatch", "not in the source"),
        ({"url": "http://127.0.0.1:9/"}, "unreachable", "--allow-private"),
    ],
)
def test_nothing_is_written_unless_all_match(folder, server, change, status, shown):
    path = save(folder, **change)
    before = path.read_bytes()
    result = run("verify", path, "--write")
    assert (result.exit_code, path.read_bytes()) == (1, before)
    assert result.stdout.startswith("UNVERIFIED")
    assert f"s1 · {status}" in result.stdout
    assert shown in result.stdout
    assert "s2 · verified" in result.stdout
    assert run("verify", path, "--format", "github").stdout.startswith("::error")


def test_out_leaves_the_map_alone_and_labels_an_archived_copy(folder, server):
    path = save(folder, url=server.base + "/gone", archiveUrl=server.add("/copy", LIMIT))
    before = path.read_bytes()
    result = run("verify", path, "--allow-private", "--out", folder / "new/copy.json")
    block = json.loads((folder / "new/copy.json").read_text())["sources"][0]["verification"]
    assert (path.read_bytes(), block["archived"], block["finalUrl"]) == (before, True, server.base + "/copy")
    assert "(archived copy)" in result.stdout


def test_the_timeout_is_in_milliseconds(folder, server):
    path = save(folder, url=server.add("/a", lambda handler: server.closing.wait()))
    assert "timed out after 0.05 s" in run("verify", path, "--allow-private", "--timeout", 50).stdout


def test_fix_rewrites_a_locator_and_then_verifies(folder):
    path = save(folder, locator="lines 1-2")
    before = path.read_text()
    assert run("verify", path, "--fix").exit_code == 0
    assert path.read_text() == before.replace("lines 1-2", "L3")


@pytest.mark.parametrize(
    "style", [{"indent": 2}, {"indent": 4}, {"indent": "\t"}, {}, {"separators": (",", ":")}], ids=str
)
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\n", "utf-16")])
def test_json_keeps_its_formatting(folder, style, newline, encoding):
    def written(data):
        return json.dumps(data, **style).replace("\n", newline).encode(encoding)

    data = a_map(note="café")
    data["sources"][1] |= {"verification": None, "last": 1.5}
    path = folder / "map.json"
    path.write_bytes(written(data))
    for day in ("2026-02-01", "2026-03-01"):
        assert run("verify", path, "--write", day=day).exit_code == 0
        saved = json.loads(path.read_bytes().decode(encoding))
        assert (path.read_bytes(), saved["sources"][1]["retrievedAt"]) == (written(saved), day)
    assert list(saved["sources"][1]) == list(data["sources"][1])


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text,
        lambda text: text.replace(f"excerpt: {LIMIT}", f"excerpt: |  # exact\n    {LIMIT}\n"),
        lambda text: text.replace(LIMIT, f"{LIMIT}  # exact\n  verification:").replace("\n", "\r\n"),
        lambda text: text.replace("'", "").rstrip(),
    ],
    ids=["plain", "block scalar", "comment and empty block", "bare dates"],
)
def test_yaml_keeps_its_lines_and_comments(folder, edit):
    text = edit("# The queue\n" + yaml.safe_dump(a_map(), sort_keys=False, width=200))
    path = folder / "map.yaml"
    path.write_bytes(text.encode())
    for day in ("2026-02-01", "2026-03-01"):
        assert run("verify", path, "--write", day=day).exit_code == 0
    after = iter(path.read_bytes().decode().splitlines())
    assert all(line in after for line in text.splitlines() if "At: " not in line)
    assert load_map(path).data["sources"][0]["verification"]["checkedAt"].startswith("2026-03-01")


def test_flow_yaml_is_stamped_and_can_be_saved_as_json(folder):
    path = folder / "map.yml"
    path.write_text(yaml.safe_dump(a_map(), default_flow_style=None))
    assert run("verify", path, "--out", folder / "map.json").exit_code == 0
    assert check_contract(load_map(folder / "map.json")).valid


def test_a_date_that_other_values_share_is_refused(folder):
    text = yaml.safe_dump(a_map(), sort_keys=False).replace("updatedAt: ", "updatedAt: &day ") + "due: *day\n"
    (folder / "map.yaml").write_text(text)
    result = run("verify", folder / "map.yaml", "--write")
    assert (result.exit_code, (folder / "map.yaml").read_text()) == (2, text)
    assert "anchors" in result.stderr


def test_bad_input(folder):
    assert "INVALID" in run("verify", save(folder, locator="somewhere")).stderr
    assert run("verify", folder / "none.json").exit_code == 2
    assert run("verify", folder / "nowhere").exit_code == 2
    assert run("verify", save(folder), "--write", "--out", "x").exit_code == 2
    assert run("verify", save(folder), "--older-than", 0).exit_code == 2
    assert run("verify", folder, "--write").exit_code == 2
    assert "would be invalid" in run("verify", save(folder), "--write", day="2020-01-01").stderr


def test_a_map_s_source_may_name_a_declaration(site):
    text = "def a():\n    return connect(host, port, timeout={}, retries=3)\n"
    data = a_map()
    data["sources"][0] |= {"url": "./a.py#a", "excerpt": "return connect(host, port, timeout=30, retries=3)"}
    file = site.write("m.json", data)
    for seconds, status in ((30, 0), (5, 1)):
        site.write("a.py", text.format(seconds) + text.format(30).replace("def a", "def b"))
        assert run("verify", file).exit_code == status
