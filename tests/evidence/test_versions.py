"""Dependencies, images and versions, as far as a statement gives them; and bounds on measurements."""

import pytest

from sphinx_evidence.history.repair import plan_repairs
from tests.evidence.test_conformance import before_and_after
from tests.site import claim
from tests.sources.changes import project_with, verdict
from tests.sources.test_worth import conformance

PLACES = {
    "npm": ("package.json", '{"dependencies": {"vite": "%s"}}', "dependencies.vite"),
    "engine": ("package.json", '{"engines": {"node": "%s"}}', "engines.node"),
    "pip": ("requirements.txt", "Django%s", "django"),
    "python": ("pyproject.toml", 'project.requires-python = "%s"', "project.requires-python"),
    "poetry": ("pyproject.toml", 'tool.poetry.dependencies.flask = "%s"', "tool.poetry.dependencies.flask"),
    "cargo": ("Cargo.toml", "[dependencies]\nserde = %s", "dependencies.serde"),
    "lock": ("Cargo.lock", '[[package]]\nname = "serde"\nversion = "%s"', "package.serde"),
    "go": ("go.mod", "go %s", "go"),
    "toolchain": ("go.mod", "toolchain %s", "toolchain"),
    "user": ("Dockerfile", "FROM a\nUSER %s", "USER"),
    "module": ("go.mod", "require github.com/jackc/pgx/v5 %s", "require.github.com/jackc/pgx/v5"),
    "terraform": ("a.tf", 'terraform { required_version = "%s" }', "terraform.required_version"),
    "image": ("a.yaml", "image: %s", "image"),
    "version": ("a.yaml", "engine_version: %s", "engine_version"),
    "nodes": ("a.yaml", "cpus_per_node: %s", "cpus_per_node"),
    "bench": ("bench.json", '{"p99_ms": %s}', "p99_ms"),
}


def judged(root, place, value, statement, ending=""):
    file, text, name = PLACES[place]
    return verdict(root, file, text % value, statement, source=f"/{file}#{name}{ending}")


@pytest.mark.parametrize("case", conformance("infrastructure-changes.jsonl"))
def test_infrastructure(tmp_path, case):
    given = (case[key] for key in ("file", "before", "after", "statement", "options"))
    fixed, as_written = before_and_after(tmp_path, *given)
    assert fixed == case["expect"]
    assert case["expect"] == "holds" or as_written != "holds"


@pytest.mark.parametrize(
    ("place", "statement", "true", "false"),
    [
        (
            "npm",
            "We build with Vite 6.",
            "^6.4.1 ~6.0.0 6.x 6.1.0 >=6.2 ^6.0.0-beta.1",
            "^5.4.0 60.0.0 <6 latest",
        ),
        ("npm", "Vite 6.4 builds the pages.", "^6.4.1 6.4.0", "^6.3.0 ^6.40.0 ^6"),
        ("npm", "We use vite v6.", "^6.4.1", "^7.0.0"),
        ("npm", "The bundler is at 6.", "^6.4.1", "^7.0.0"),
        ("npm", "We use Vite 6.x with React 18.", "^6.4.1", "^18.0.0"),
        ("npm", "We use Vite `^6.2.0`.", "^6.2.0", "~6.2.0 ^6.2.1"),
        ("npm", "We follow Vite's `latest`.", "latest", "^6.2.0"),
        ("npm", "We use Vite 6.0.0-beta.1.", "6.0.0-beta.1", "6.0.0-beta.2 6.0.0-beta.10 6.0.0"),
        ("npm", "Since 2023, Vite builds all 3 apps with React 18 in 1.5 seconds.", "^6.4.1 workspace:*", ""),
        ("engine", "It needs Node.js 18 or later.", ">=18 >=18.17.0", "^18||>=20 <18 ^18 18 >=20 >=16 <=18"),
        ("engine", "It needs at least Node 18.", ">=18", ">=20 <18"),
        ("engine", "It needs Node 18+.", ">=18", "18.x"),
        ("engine", "It runs under Node 18.", "18.x", "20.x"),
        (
            "python",
            "It needs Python 3.11 or later.",
            ">=3.11 ~=3.11 >=3.11.2,<4",
            "<3.11 ==3.11 ==3.11.* >=3.1",
        ),
        ("python", "It needs Python >= 3.11.", ">=3.11", "<=3.11 !=3.11"),
        ("pip", "We use Django 4.2.", "==4.2.7 ~=4.2.0 >=4.2,<5 ==4.2.*", "<4.2 !=4.2 >=4.1 ==4.20 >4.2"),
        ("pip", "We stay below Django 6.", "<6 >=4.2,<6.0", "<7 >=6 <=6"),
        ("pip", "It works with Django up to 5.2.", "<5.3 >=4,<=5.2", "<5.2 <6"),
        ("poetry", "We use Flask 3.", "^3.0 ~3.1 3.1.2 >=3,<4", "^2.3 *"),
        ("cargo", "We use Serde 1.", '"1" "1.0.200" "=1.2" {version="1.0",features=[]}', '"0.1" {path="a"}'),
        ("cargo", "We use Serde 1.2 or later.", '"1.2"', '"=1.2.0" "~1.2"'),
        ("lock", "We use Serde 1.0.", "1.0.219", "1.1.0"),
        ("go", "It needs Go 1.26 or later.", "1.26 1.26.1", "1.27 1.2"),
        ("module", "We use pgx 5 for queries.", "v5.7.1", "v6.0.0"),
        ("module", "We use pgx.", "v5.7.1 v6.0.0//pinned", "v5.7.1//indirect"),
        ("terraform", "We use Terraform 1.9.", "~>1.9.0 1.9.5 >=1.9,<2", "~>1.10 <1.9"),
        (
            "image",
            "We use PostgreSQL 17.",
            "postgres:17 docker.io/library/postgres:17.4-alpine a.org:5000/db/postgres:17.4@sha256:ab",
            "mariadb:17.4 postgres:170 postgres postgres:latest postgres-exporter:17",
        ),
        (
            "image",
            "We use PostgreSQL 17.4.",
            "postgres:17.4 postgres:${V:-17.4}",
            "postgres:17 postgres:17.5",
        ),
        ("image", "We build with Go 1.26.", "golang:1.26.1-bookworm", "golang:1.27 node:1.26"),
        ("image", "We run `redis:7`.", "redis:7 redis:7.4", "redis:8 valkey:7"),
        ("version", "We use PostgreSQL 17.", "17 17.4 '17.10'", "16.17 170"),
        ("image", "The picture is `logo.png`.", "logo.png", "icon.png"),
        ("version", "It is 3.10.", "3.10 3.10.2", "3.1"),
        ("image", "We run PostgreSQL 15 or later.", "postgres:15.1 postgres:17", "postgres:14.9 mysql:17"),
        ("version", "We stay below PostgreSQL 16.4.", "16.2 15.9", "16.4 16.10 17.1"),
        ("version", "We use React 18.", "18.3.1(a@1.0.0)(b@2.0.0)", "17.0.2(a@18.0.0)"),
        ("toolchain", "We build with Go 1.23.", "go1.23.1", "go1.24.0 default"),
        ("engine", "It runs on nothing older than Node 18.", ">=18", "<18 >=20"),
        ("npm", "Vite builds the 3D and 2FA pages.", "^6.4.1", ""),
        ("npm", "We no longer use Vite.", "", "^6.4.1"),
        ("npm", "We use Rollup instead of Vite 6, for speed.", "", "^6.4.1"),
        ("npm", "We do not use Vite plugins.", "^6.4.1", ""),
        ("image", "We don't run Redis 7.", "", "redis:7.4"),
        ("user", "It does not run as root.", "", "root"),
        ("nodes", "Each has 2.", "2 2.0", "2.5"),
    ],
)
def test_a_version_is_checked_as_far_as_it_is_stated(tmp_path, place, statement, true, false):
    results = {value: judged(tmp_path, place, value, statement) for value in f"{true} {false}".split()}
    assert results == dict.fromkeys(true.split(), "holds") | dict.fromkeys(false.split(), "fails")


@pytest.mark.parametrize(
    ("place", "ending", "statement", "true", "false"),
    [
        ("image", "=postgres:17", "Data is in one database.", "postgres:17.4", "mariadb:17.4 postgres:18"),
        ("image", "=postgres", "Data is in one database.", "postgres:17 postgres", "mariadb:17"),
        ("image", "=postgres:17", "We use PostgreSQL 16.", "", "postgres:17.4"),
        ("image", "=node:22-slim", "The image is small.", "node:22.1-slim", "node:22 node:22-alpine"),
        ("image", "=eclipse-temurin:21", "We use Java 21.", "eclipse-temurin:21-jre", "eclipse-temurin:25"),
        ("image", "=logo.png", "It is shown in Figure 3.", "logo.png", "icon.png"),
        ("image", "=redis", "We use Redis 7.", "redis:7.4", "redis:latest redis:8"),
        ("npm", "=6", "The bundler is recent.", "^6.4.1", "^7.0.0 <6"),
        ("npm", "=^6.2.0", "We use Vite 6.", "^6.2.0", "^6.4.1"),
        ("npm", "=*", "The bundler serves Chrome 120.", "^6.2.0 latest", ""),
        ("npm", "=*", "We use Vite 5.", "^5.0.0", "^6.2.0"),
        ("python", "=3.11", "It needs Python 3.11 or later.", ">=3.11", "==3.11 <3.11"),
        ("bench", "=..200", "A request takes under 200 ms.", "200 0.5 -1", "200.1 null true [1]"),
        ("bench", "=..200", "The p99 is under 0.2 seconds.", '180 "180"', '"1s"'),
        ("bench", "=..200", "It is fast enough.", "180", "1e9"),
        ("bench", "=..200", "A request takes under 100 ms.", "", "90 180"),
        ("bench", "=..200", "A request takes at least 200 ms.", "", "180"),
        ("bench", "=..200", "It takes no more than 200 ms.", "180", "201"),
        ("bench", "=..200", "No request takes over 200 ms.", "180", "201"),
        ("bench", "=..200", "With no cache it takes 200 ms or less over a slow link.", "180", "201"),
        ("bench", "=..200", "It is never under 200 ms.", "", "180"),
        ("bench", "=..200", "It exceeds 200 ms.", "", "180"),
        ("bench", "=..200", "With over 500 users, it takes under 200 ms.", "180", "201"),
        ("bench", "=..200", "With 200 users, it takes under 100 ms.", "", "180"),
        ("bench", "=90..", "Under load, it never drops below 90 ms.", "91", "89"),
        ("bench", "=1,000..", "It takes at least 1,000 ms.", "1000 1731", "999"),
        ("bench", "=0.2..0.4", "It is brief.", "0.2 0.4", "0.19 0.41"),
        ("bench", "=5..1", "It is brief.", '"5..1"', "3"),
    ],
)
def test_a_record_holds_as_far_as_it_goes(tmp_path, place, ending, statement, true, false):
    results = {each: judged(tmp_path, place, each, statement, ending) for each in f"{true} {false}".split()}
    assert results == dict.fromkeys(true.split(), "holds") | dict.fromkeys(false.split(), "fails")


@pytest.mark.parametrize(
    ("place", "value", "statement", "record"),
    [
        ("image", "redis:7.4", "We cache in Redis, not Memcached.", "=redis"),
        ("image", "postgres:17.4", "PostgreSQL holds the data, on release 17.", "=postgres:17"),
        ("npm", "^6.4.1", "We moved from Vite 5 to Vite 6.", "=6"),
        ("python", ">=3.10,<3.14", "It runs on Python 3.10-3.13.", "=3.10"),
        ("npm", "^5||^6", "It works with Vite 5.", "=^5||^6"),
    ],
)
def test_words_with_rivals_are_recorded_by_fix(tmp_path, place, value, statement, record):
    assert judged(tmp_path, place, value, statement) == "weak"
    file, _text, name = PLACES[place]
    plan = plan_repairs(project_with(tmp_path, statement, source=f"/{file}#{name}"), naming=True)
    assert [each.address for each in plan.fixed.values()] == [f"/{file}#{name}{record}"]
    assert judged(tmp_path, place, value, statement, record) == "holds"


def test_the_page_shows_todays_figure_and_only_the_marked_version_counts(site):
    site.write("bench.json", '{"p99_ms": 180}')
    site.write("package.json", '{"dependencies": {"vite": "^6.4.1", "react": "18.3.1"}}')
    marks = "{evidence}`Vite 6 </package.json#dependencies.vite>`, "
    marks += "{evidence}`React </package.json#dependencies.react>`"
    site.page(
        "a",
        claim("It takes under 200 ms.", source="/bench.json#p99_ms=..200"),
        f"We use {marks} and Go 1.26.",
    )
    assert "is 180, within ..200" in site.build().text("a")
    site.write("bench.json", '{"p99_ms": 150}')
    result = site.build()
    assert (result.rules, "is 150, within ..200" in result.text("a")) == ([], True)
    site.write("package.json", '{"dependencies": {"vite": "^7.0.0", "react": "19.0.0"}}')
    assert site.build().rules == ["value-changed"]
