import json
import re

import pytest
from click.testing import CliRunner

from sphinx_evidence import load_map, render_map
from sphinx_evidence.cli import main
from tests.site import a_map


def run(*arguments):
    return CliRunner().invoke(main, ["map", *map(str, arguments)], catch_exceptions=False)


def test_writes_one_self_contained_page_with_checked_quotes(site):
    file = site.write("queue.doubt.json", a_map())
    result = run(file, "--json")
    page = file.with_name("queue.html")
    assert (result.exit_code, json.loads(result.stdout)["output"]) == (0, str(page))
    html = page.read_text("utf-8")
    assert html == render_map(load_map(file))
    assert "2 quotes were found" in html and "<svg" in html
    assert not re.search(r"<link|\ssrc=|@import|url\(", html)


def test_an_invalid_map_leaves_the_old_page_alone(site):
    page = site.write("out.html", "old")
    result = run(site.write("m.json", a_map(title="")), "--out", page)
    assert (result.exit_code, page.read_text()) == (1, "old")
    assert "required-field" in result.stderr
    with pytest.raises(ValueError, match="required-field"):
        render_map(a_map(title=""))


@pytest.mark.parametrize("out", ["m.json", ".", "notes.txt/x.html"])
def test_an_unusable_output_is_refused(site, out):
    file = site.write("m.json", a_map())
    result = run(file, "--out", site.source / out)
    assert (result.exit_code, json.loads(file.read_text())) == (2, a_map())
    assert result.stderr.startswith("error: ")
