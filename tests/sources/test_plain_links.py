import pytest

from sphinx_evidence.sources.links import link
from tests.sources.support import quote


@pytest.mark.parametrize("suffix", ["adoc", "mdx", "csv"])
def test_lines_of_a_rendered_file_open_as_plain_text(suffix):
    address = f"https://github.com/o/r/blob/main/a.{suffix}"
    assert link(quote(address, "Words.", "L3")) == f"{address}?plain=1#L3"
