"""Two decision records with one number."""

from tests.sphinxext.rebuilds import same_as_clean


def write(site, name, title="A choice"):
    site.write(f"{name}.md", f"---\norphan: true\n---\n# {title}\n\nStatus: accepted\n")


def test_the_warning_names_both_until_one_is_renumbered(site):
    """@evidence docs/rules/claims.md#duplicate-number Two branches have each added a second record."""
    site.write("index.md", "# Home\n")
    write(site, "adr/0002-log")
    assert site.build().rules == []
    write(site, "adr/0002-vent")
    built = same_as_clean(site, strict=True)
    assert (built.status, built.findings) == (1, [("adr/0002-vent.md", 1, "duplicate-number")])
    assert "`adr/0002-vent.md` and `adr/0002-log.md` are both number 2" in built.log
    (site.source / "adr/0002-vent.md").rename(site.source / "adr/0003-vent.md")
    assert site.build().rules == []


SAME = [
    ("0002-a", "2-b"),
    ("ADR-002-a", "adr_2_b"),
    ("0002-a/index", "0002-b/index"),
    ("0002-3-tier-design", "0002-b"),
    ("2026-003-a", "2026-003-b"),
    ("0010-use-redis", "0010-use-redis-cluster"),
    ("000012-a", "000012-b"),
]
DIFFERENT = [
    ("2026-01-05-a", "2026-01-05-b"),
    ("2026-01-05-a", "2026-03-09-b"),
    ("2026-01-a", "2026-01-b"),
    ("20260105-a", "20260105-b"),
    ("260105-a", "260105-b"),
    ("05-01-2026-a", "05-03-2026-b"),
    ("2026-a", "2026-b"),
    ("2026-001-a", "2026-002-b"),
    ("api/0002-a", "web/0002-b"),
    ("api-adr-002-a", "web-adr-002-b"),
    ("0002-a", "0002-a.de"),
    ("0002-a", "0002-a-appendix"),
    ("0002-a/index", "0002-a/notes"),
    ("0002.1-a", "0002.2-b"),
    ("0000-template", "0000-use-records"),
]


def test_which_names_share_a_number(site):
    for number, names in enumerate(SAME + DIFFERENT):
        for name in names:
            write(site, f"p{number}/adr/{name}")
    write(site, "titled/adr/a", "ADR-2: One")
    write(site, "titled/adr/b", "2. Another")
    for name in ("01-linux", "01-windows"):  # a tutorial
        write(site, f"steps/{name}")
    warned = {file.partition("/")[0] for file, _line, _rule in site.build("dummy").findings}
    assert warned == {"titled", *(f"p{number}" for number in range(len(SAME)))}
