"""Claims that rest on another site's claims."""

import json

import pytest

from tests.command import run
from tests.site import Site, claim, directive
from tests.sources.support import reply, server
from tests.sphinxext.rebuilds import same_as_clean

__all__ = ["server"]


class Published(Site):
    """A site whose export is served at `/NAME/`, and that knows the others there."""

    def __init__(self, folder, name, server, *others):
        super().__init__(folder / name)
        self.name, self.server = name, server
        self.write(
            "evidence.toml",
            "retries = 0\n[sites]\n" + "".join(f'{o} = "{server.base}/{o}"\n' for o in others),
        )

    def verify(self, *flags):
        return run("verify", self.source, "--allow-private", *flags)

    def publish(self):
        self.verify()
        built = self.build()
        self.server.add(f"/{self.name}/evidence.json", built.read("evidence.json"))
        return built


@pytest.fixture
def platform(tmp_path, server):
    site = Published(tmp_path, "platform", server, "shop")
    site.write("limits.py", "LIMIT = 100\n")
    site.page("a", claim("It allows 100 calls.", id="limit", aliases="old", source="limits.py#LIMIT"))
    site.publish()
    return site


@pytest.fixture
def shop(tmp_path, server, platform):
    site = Published(tmp_path, "shop", server, "platform")
    site.page("a", claim("One worker is enough.", id="worker", depends_on="platform:limit"))
    return site


def test_a_fall_crosses_two_borders_and_heals(tmp_path, server, platform, shop):
    """@evidence docs/rules/claims.md#site-unchecked Warns until `verify` has read the site."""
    assert shop.build().rules == ["site-unchecked"]
    app = Published(tmp_path, "app", server, "shop")
    app.page("a", claim("Imports end by noon.", id="noon", depends_on="shop:worker"))
    healthy = shop.publish()
    assert (healthy.rules, app.publish().rules) == ([], [])
    assert "verified, says platform" in healthy.text("a")
    assert f'href="{server.base}/platform/a.html#claim-limit"' in healthy.read("a.html")

    platform.replace("limits.py", "100", "60")
    platform.publish()
    assert shop.verify("--check").exit_code == 1
    assert shop.publish().rules == ["at-risk"]
    built = app.publish()
    assert "it rests on `platform:limit`, which has evidence that changed" in built.log
    assert "“It allows 100 calls”" in built.text("a")
    assert f"shop:worker → platform:limit.) Read from shop on {built.data['date']}" in built.text("a")

    platform.replace("limits.py", "60", "100")
    assert [site.publish().rules for site in (platform, shop, app)] == [[], [], []]


def test_two_sites_that_depend_on_each_other_settle_and_recover(platform, shop):
    shop.publish()
    page = (platform.source / "a.md").read_text()
    platform.write("a.md", page + claim("It is sized.", id="sized", depends_on="limit shop:worker"))
    shop.replace("a.md", "platform:limit", "platform:sized")

    def rounds(count):
        return [[site.publish().rules for site in (platform, shop)] for _ in range(count)][-1]

    assert rounds(1) == [[], []]
    platform.replace("limits.py", "100", "60")
    assert rounds(3)[1] == ["at-risk"]
    locks = [(site.source / "evidence.lock").read_text() for site in (platform, shop)]
    rounds(1)
    assert [(site.source / "evidence.lock").read_text() for site in (platform, shop)] == locks
    platform.replace("limits.py", "60", "100")
    assert rounds(2) == [[], []]


def test_pins_aliases_acceptance_and_a_claim_that_goes(platform, shop):
    shop.replace("a.md", "platform:limit", "platform:old@00000000")
    shop.page("b", "See {claim}`platform:limit` and {claim}`platform:limt`.")
    assert shop.publish().rules == ["wording-changed", "unknown-id"]
    shop.page("b", "See {claim}`platform:limit`.")
    shop.replace("a.md", "@00000000", "")
    platform.page("a")
    platform.publish()
    log = shop.publish().log
    assert "which is gone" in log
    accept = log.split("write `")[1].split("`")[0]
    shop.replace("a.md", ":id: worker", f":id: worker\n{accept}")
    assert shop.build().rules == shop.build("text").rules == []


def test_an_alias_that_goes_does_not_take_its_claim_with_it(platform, shop):
    platform.replace("a.md", ":aliases: old", ":aliases: cap")
    platform.publish()
    shop.page("b", claim("It is capped.", id="capped", depends_on="platform:cap"))
    shop.publish()
    platform.replace("a.md", ":aliases: cap", "")
    platform.publish()
    assert [(file, rule) for file, _line, rule in shop.publish().findings] == [("b.md", "at-risk")]


def export(**changes):
    row = {"id": "limit", "aliases": [], "statement": "So.", "page": "a", "anchor": "x", "rating": "verified"}
    return json.dumps({"version": 1, "claims": [row | {"fallen": [], "risks": []} | changes]})


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (reply(status=500), "500"),
        ("<html>", "not an `evidence.json`"),
        ("[" * 100_000, "not an `evidence.json`"),
        ('{"version": 2}', "from a newer"),
        (export(rating="true"), "not an `evidence.json`"),
        (export(risks=[3]), "not an `evidence.json`"),
        (export(statement="x" * 30_000), "not an `evidence.json`"),
    ],
    ids=range(7),
)
def test_a_bad_site_keeps_its_last_good_record(server, shop, answer, reason):
    shop.verify()
    server.add("/platform/evidence.json", answer)
    result = shop.verify()
    assert (result.exit_code, reason in result.stdout, "kept as verified" in result.stdout) == (0, True, True)
    assert shop.verify("--fail-unreachable").exit_code == 1
    assert "could not be read since" in shop.build().text("a")


@pytest.mark.parametrize("page", ["//elsewhere.example/x", "../other", "javascript:x"])
def test_its_text_stays_text_and_its_links_stay_on_it(server, shop, page):
    server.add("/platform/evidence.json", export(statement="<script>x</script>", page=page, anchor='"><b>'))
    built = shop.publish()
    (link,) = (a for a in built.dom("a").css("a") if a.text() == "<script>x</script>")
    assert link.attributes["href"].startswith(f"{server.base}/platform/")
    assert ".." not in link.attributes["href"]


def test_a_site_with_a_folder_for_each_page(server, shop):
    server.add("/platform/search/", "Search")
    assert f'"{server.base}/platform/a/#claim-limit"' in shop.publish().read("a.html")


def test_a_local_export_and_the_lock_s_version(platform, shop):
    shop.write("evidence.toml", '[sites]\nplatform = "../../platform/build/html"\n')
    assert shop.publish().rules == []
    assert '"version": 2' in (shop.source / "evidence.lock").read_text()
    shop.page("a")
    shop.verify()
    assert (shop.source / "evidence.lock").read_text() == '{"format": "sphinx-evidence-lock", "version": 1}\n'


def test_a_pin_through_intersphinx_gets_advice(platform, site):
    """@evidence docs/rules/claims.md#pin-not-checked Intersphinx has no wording to compare."""
    inventory = str(platform.folder / "build/html/objects.inv")
    site.write(
        "conf.py", (site.source / "conf.py").read_text() + "extensions += ['sphinx.ext.intersphinx']\n"
    )
    site.configure(intersphinx_mapping={"p": ("https://example.org/", inventory)})
    site.page("a", "{claim}`p:limit@00000000`")
    assert "[pin-not-checked]" in run("check", site.source, "--advice").stdout


@pytest.fixture
def near(site):
    """A site that has another's export among its own files."""
    other = Site(site.folder / "other")
    other.write("limits.py", "LIMIT = 100\n")
    other.page("a", claim("It allows 100 calls.", id="limit", source="limits.py#LIMIT"))
    site.write("evidence.toml", '[sites]\nnear = "vendor"\n')
    site.page("a", claim(id="worker", depends_on="near:limit"), "\n{claim}`near:limit`\n")
    site.write("vendor/evidence.json", other.build().read("evidence.json").encode())
    return other


def test_a_site_inside_the_project_is_read_by_every_build(site, near):
    assert (site.build().rules, run("verify", site.source).exit_code) == ([], 0)
    near.replace("limits.py", "100", "60")
    export = site.write("vendor/evidence.json", near.build().read("evidence.json").encode())
    assert (same_as_clean(site).rules, run("check", site.source).exit_code) == (["at-risk"], 1)
    export.write_text("{")
    assert "site-unchecked" in same_as_clean(site).rules
    export.unlink()
    assert same_as_clean(site).rules == []


@pytest.mark.parametrize("builder", ["html", "latex", "text"])
def test_control_characters_reach_no_output(site, near, builder):
    site.replace("vendor/evidence.json", "It allows", r"It \u001b[2J \u009b \u0000 allows")
    own = claim("Ring \a twice.", id="bell", owner="A\x1bB", depends_on="near:limit")
    site.page("b", own, directive("claim-graph"), directive("claim-table"))
    written = [file for file in site.build(builder).out.glob("*.*") if file.suffix != ".inv"]
    texts = {file.name: file.read_text("utf-8", "replace") for file in written}
    assert [name for name, text in texts.items() if set(text) & set("\0\a\x1b\x9b")] == []
    assert any("It \ufffd" in text for text in texts.values())
