"""`audit --code` and `--link`, on projects with no markup of ours."""

import json
import subprocess
import sys

import pytest

CODE = """\
TIMEOUT = 30
RETRY_SECONDS = 300
DEFAULTS = dict({"LOG_LEVEL": "info", "STRICT": False, "CACHE_DIR": None})
class Client:
    def __init__(self, max_size=16, retries=3): ...
class Pool:
    def __init__(self, max_size=64): ...
class Backlog(Setting):
    name = "backlog"
    default = 2048
def main(parser):
    parser.add_argument("--max-jobs", default=4)
    parser.add_argument("--dry", action="store_true")
    return setting("ACME_REGION", "eu"), getattr(settings, "TIMEOUT", None)
PAGE_SIZE = getattr(settings, "ACME_PAGE_SIZE", 20)
LIMITS = {"MAX_DEPTH": 6, "HOOKS": ()}
if DEBUG:
    LIMITS["HOOKS"] += ("trace",)
class Job:
    def __init__(self, **kwargs):
        self.tries = kwargs.pop("tries", 2)
class Options:
    idle_time = Option(default=15)
    max_wait = Typed(int, default=12)
    def __init__(self):
        register(name="MAX_TAGS", default=11)
        self.warn_level = 7
class Worker(metaclass=Registry):
    wait_limit = IntParameter(default=21)
ENGINES = ["a", "b"]
NEXT_URL = getattr(settings, "LOGOUT_URL", "/")
FILE_MODE = 0o600
SPECS = {"SKIPPED_APPS": ("SKIPPED", ())}
class Lazy:
    def __init__(self):
        self.defaults = {"MAX_SKEW": 13}
        self.nonce = get_setting("NONCE_SIZE", 32)
        self.theme = app.config.get("THEME_URL")
    @property
    def CODE_EXPIRY(self):
        return 60 * 10
class Bench:
    default_settings = {"LOG_LEVEL": "warning"}
class Tuning:
    threads, port, host, queue = 4, 8080, "localhost", 9
from other.hashes import sha256
HASHER = getattr(settings, "ACME_HASHER", sha256)
CHANGELOG_DAYS = 90
DEFAULT_SMTP_PORT = 25
SLOTS = env.int("ACME_SLOTS", 14)
FIELDS = {"row_limit": {"type": "int", "default": 17}}
SITES = {"site_map": {"default": 18}}
TABLE = [Setting("insert_rows", 100, "How many")]
NAMESPACES = Namespace(broker=Namespace(pool_limit=Option(10)))
def send(rule, parser, chunk_size=512, fan_out=None):
    click.option("--loud", is_flag=True)
    return rule.get("alert_delay", 45), rule.get("width", 200), parser.getint("core", "rpc_wait", 33)
class Sender:
    def __init__(self, fan_out=3, spare_key=None): ...
def resend(rule):
    return rule.get("give_up", 1), rule.get("give_up", 2)
class Hub:
    idle_limit = 8
class Plan:
    idle_limit = 8
    extra_tags: list = field(default_factory=list)
    def __init__(self):
        self.skip_paths = ["tmp"]
"""
MANIFEST = '[project]\nname = "acme"\nrequires-python = ">=3.11"\n'
TUNING = "threads\n  Default: 4\n\nport\n  Default: 8080\n\nhost\n  Default: localhost\n\n"
FORMS = [
    ("rst", "``TIMEOUT`` (defaults to ``{}``):\n  How long.\n", "30", "20"),
    ("rst", "TIMEOUT (type: int | None, default: {})\n  How long.\n", "30", "20"),
    ("rst", "``'MAX_DEPTH'``\n  Default: ``{}``\n", "6", "5"),
    ("md", "## TIMEOUT\n\nIn a test run it differs. Defaults to 1.\n\nDefault: {}", "30", "20"),
    ("rst", "``TIMEOUT``: defaults to ``{}``.\n", "30", "20"),
    ("rst", "TIMEOUT\n  `Default: {}`\n  How long.\n", "30", "20"),
    ("md", "## TIMEOUT\n\n**Default:** `{}`\n**Type:** number\n", "30", "20"),
    ("md", "## TIMEOUT\n\nHow long (integer default:{}).", "30", "20"),
    ("md", "## TIMEOUT\n\nThis is optional and defaults to {}: half a minute.", "30", "20"),
    ("md", "## [`TIMEOUT=<num>`](#TIMEOUT) {{#TIMEOUT}}\n\n: Defaults to {}.", "30", "20"),
    ("md", "## [net] TIMEOUT\n\nDefault: {}", "30", "20"),
    ("md", "# Settings\n\n## CHANGELOG_DAYS\n\nDefault: {}", "90", "20"),
    ("md", "- `TIMEOUT` limits the wait. Defaults to {}.", "30", "20"),
    ("rst", "STRICT\n======\n\nOdd.\n\n.. rubric:: MAX_DEPTH\n\nThe default is {}.\n", "6", "5"),
    ("rst", "pool.send(rule)\n===============\n\n``chunk_size`` - integer\n  Default: {}\n", "512", "5"),
    ("rst", ".. list-table::\n\n   * - .. data:: TIMEOUT\n\n     - Wait. Defaults to {}\n", "30", "5"),
    ("md", "`ACME_SLOTS` defaults to {}.", "14", "5"),
    ("md", "`--loud` defaults to {}.", "False", "True"),
    ("rst", "TIMEOUT\n=======\n\n  How long.\n\n  Defaults to ``{}``.\n", "30", "20"),
    ("rst", "``region`` or ``ACME_REGION``\n\n  default: ``{}``\n", "'eu'", "'us'"),
    ("rst", "--dry   Write nothing (default: {})\n", "False", "True"),
    ("md", "## TIMEOUT\n\nIf not set, it defaults to {}.", "30", "20"),
    ("md", "## TIMEOUT\n\nThe time used to wait, and defaults to `{}`.", "3 * 10", "2 * 10"),
    ("md", "`ACME_PAGE_SIZE` defaults to {} rows.", "20", "50"),
    ("md", "`MAX_DEPTH` defaults to {}.", "6", "5"),
    ("md", "## Job\n\n- `tries` How often. Defaults to {}.", "2", "3"),
    ("md", "## max_wait\n\nThe default for this option is {}.", "12", "10"),
    ("md", "## MAX_TAGS\n\nThe default is set to {}.", "11", "10"),
    ("rst", "TIMEOUT\n=======\n\ndefault\n    ``{}``\n\nHow long.\n", "30", "20"),
    ("rst", "- MAX_DEPTH\n    - Description: How deep. Default is {}\n    - Mandatory: No\n", "6", "5"),
    ("rst", "``TIMEOUT`` (integer, default: ``{}``)\n  How long.\n", "30", "20"),
    ("md", "- **MAX_DEPTH** How deep. Default: {}", "6", "5"),
    ("rst", "**MAX_SKEW**\n\nDefault: ``{}``\n", "13", "20"),
    ("md", "`CODE_EXPIRY` defaults to {}.", "600", "60"),
    ("md", "`FILE_MODE` defaults to `{}`.", "0600", "0644"),
    ("md", "`idle_time` defaults to {}.", "15", "10"),
    ("md", "`warn_level` defaults to {}.", "7", "1"),
    ("md", "`TIMEOUT` defaults to {}.", "30", "60"),
    ("md", "The default value of `LOG_LEVEL` is `{}`.", '"info"', '"debug"'),
    ("md", "## `STRICT`\n\nRefuses more.\n\nDefault: `{}`\n", "False", "True"),
    ("md", "- `--max-jobs <int>` - How many. **Default:** *{}*.", "4", "8"),
    ("md", "| Name | Default |\n|---|---|\n| `TIMEOUT` | {} |\n", "30", "3"),
    ("md", "```{{confval}} TIMEOUT\n:default: {}\n\nHow long.\n```\n", "30", "31"),
    ("md", "Acme requires Python {} or later.", "3.11", "3.9"),
    ("rst", "TIMEOUT\n=======\n\n:Default: ``{}``\n\nHow long.\n", "30", "20"),
    ("md", "`backlog` defaults to {}.", "2048", "64"),
    ("rst", "======= ====\nSTRICT  Odd.\nTIMEOUT Wait.\n        Defaults to {}.\n======= ====\n", "30", "20"),
    ("md", "| A | B |\n|---|---|\n| `STRICT` | Odd. |\n| `TIMEOUT` | Defaults to {}. |\n", "30", "3"),
    ("rst", "``TIMEOUT`` (default: ``{}``)\n  How long.\n", "30", "20"),
    ("rst", ".. data:: TIMEOUT\n\n   How long. The default is ``{}``.\n", "30", "20"),
    ("rst", "``TIMEOUT``\n   How long (default: {} seconds).\n", "30", "20"),
    ("rst", ".. class:: Pool(max_size)\n\n   :param int max_size: Room, ``{}`` by default.\n", "64", "16"),
    ("rst", "======= =======\nName    Default\n======= =======\nTIMEOUT {}\n======= =======\n", "30", "5"),
    ("rst", ".. list-table::\n\n   * - Name\n     - Default\n   * - TIMEOUT\n     - {}\n", "30", "5"),
]


@pytest.fixture
def acme(project):
    project.write("src/acme.py", CODE)
    project.write("src/example_site/settings.py", "TIMEOUT = 1\n")
    project.write("src/settings_example.py", "TIMEOUT = 1\n")
    project.write("src/roots/test-build/conf.py", "TIMEOUT = 1\n")
    project.write("src/defaults.yaml", "import:\n  delete: 3\n")
    project.write("pyproject.toml", MANIFEST)
    return project


def compared(project, name, text):
    project.write(name, text)
    report = json.loads(project.run(name, "--code", "src", "--json").stdout)
    return [claim["rating"] for claim in report["claims"] if claim["sources"]], report["findings"]


@pytest.mark.parametrize(("suffix", "form", "right", "wrong"), FORMS)
def test_a_stated_value_is_verified_or_disputed(acme, suffix, form, right, wrong):
    """@evidence docs/rules/audit.md#code-disagrees each form, with the code's value and with another"""
    assert compared(acme, f"api.{suffix}", form.format(right)) == (["verified"], [])
    ratings, (found,) = compared(acme, f"api.{suffix}", form.format(wrong))
    assert (ratings, found["rule"]) == (["disputed"], "code-disagrees")
    assert f"this says {wrong}" in found["message"]
    assert "(src/acme.py:" in found["message"] or "(pyproject.toml:3)" in found["message"]
    assert acme.run(f"api.{suffix}").exit_code == 0


@pytest.mark.parametrize(
    "text",
    [
        "`Client` and `Pool` have room. `max_size` defaults to 16.",
        "`retries` defaults to 3.",
        "`width` defaults to 200.",
        "`give_up` defaults to 1.",
        "# Duplicates\n\n`delete` defaults to 3.",
        "`chunk_size` defaults to 512.",
        "`WIDTH` defaults to 200.",
        "`spare_key` defaults to None.",
        "`site_map` defaults to 18.",
        "`ACME_HASHER` defaults to `hashlib.sha256`.",
        "`SMTP_PORT` defaults to 25.\n\n`DEFAULT_SMTP_PORT` defaults to `another`.",
        "`queue_pool_limit` defaults to 10.",
        "For example, `TIMEOUT` defaults to 5.",
        "Before version 2, `TIMEOUT` defaults to 5.",
        "On Windows, `TIMEOUT` defaults to 5.",
        "`TIMEOUT` defaults to 5, unless it is set.",
        "`CACHE_DIR` defaults to `'/tmp'`.",
        "`TIMEOUT` defaults to 0.5 minutes.",
        "# Changelog\n\n`TIMEOUT` defaults to 5.",
        "```\n| Name | Default |\n|---|---|\n| `TIMEOUT` | 5 |\n```\n\nText.",
        "<!-- audit: ignore -->\n`TIMEOUT` defaults to 5.",
        "Django requires Python 3.8 or later.",
        "`HOOKS` defaults to `()`.",
        "`dry` defaults to true.",
        "This model requires Python 3.11 or later.",
        "`SKIPPED_APPS` defaults to `()`.",
        "- `STRICT`: refuses public rows (defaults to True) too.\n\n  It defaults to `STRICT = False`",
        "## TIMEOUT\n\nDefault: 30\n\nDefault: 5",
        "`ENGINES` defaults to `('b', 'a')`.",
        "`idle_limit` defaults to 8.",
        "`ENGINES` defaults to `['b', 'a']`.",
        "`LOGOUT_URL` defaults to `None`.",
        "TIMEOUT - how long\nRETRY_SECONDS - how soon. Defaults to 300",
        "`queue` defaults to 9.",
        "`OTHER_TIMEOUT` defaults to 30.",
        "## TIMEOUT\n\nDefault: `1` (without a project, `30`)",
        "`TIMEOUT` defaults to `None`, which leaves it to the server.",
    ],
)
def test_it_abstains(acme, text):
    assert compared(acme, "page.md", text) == ([], [])


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("alert_delay", "45", "5"),
        ("rpc_wait", "33", "5"),
        ("insert_rows", "100", "5"),
        ("row_limit", "17", "5"),
        ("fan_out", "3", "5"),
        ("POOL_MAX_SIZE", "64", "16"),
        ("SMTP_PORT", "25", "5"),
        ("ALERT_DELAY", "45", "5"),
        ("broker_pool_limit", "10", "5"),
        ("extra_tags", "[]", "['a']"),
        ("skip_paths", "['tmp']", "['a']"),
        ("ACME_HASHER", "sha256", "md5"),
        ("ACME_HASHER", "other.hashes.sha256", "md5"),
    ],
)
def test_a_likely_pair_can_verify_a_page_but_not_call_it_wrong(acme, name, right, wrong):
    assert compared(acme, "page.md", f"`{name}` defaults to `{right}`.") == (["verified"], [])
    assert compared(acme, "page.md", f"`{name}` defaults to `{wrong}`.") == ([], [])


def test_a_prefix_in_lower_case_is_dropped_unless_the_rest_has_its_own_entry(acme):
    rows = "`net_threads` defaults to 4.\n\n`net_port` defaults to 8080.\n\n`net_queue` defaults to 9.\n"
    assert compared(acme, "page.md", rows) == (["verified"] * 3, [])
    assert compared(acme, "page.md", f"{rows}\n`port` defaults to 1.") == ([], [])


def test_a_declared_setting_outranks_the_parameter_that_it_is_passed_to(acme):
    acme.write(
        "src/xml.py", "class Log:\n    def __init__(self, a=1, b=2, c=3): ...\naddini('xml_c', default=4)\n"
    )
    rows = "`xml_a` defaults to 1.\n\n`xml_b` defaults to 2.\n\n`xml_c` defaults to 3.\n"
    assert compared(acme, "page.md", rows)[0] == ["verified", "verified", "disputed"]


def test_many_agreements_show_which_class_a_page_describes(acme):
    ratings, (found,) = compared(acme, "api.rst", TUNING + "queue\n  Default: 10\n")
    assert ratings == ["verified"] * 3 + ["disputed"]
    assert "`Tuning.queue` is 9" in found["message"]
    rows = "`ACME_THREADS` defaults to 4.\n\n`ACME_PORT` defaults to 8080.\n\n`ACME_QUEUE` defaults to 9.\n"
    assert compared(acme, "env.md", rows) == (["verified"] * 3, [])


@pytest.mark.parametrize(
    "text",
    ["`wait_limit` defaults to 21.", "`THEME_URL` defaults to None.", "How long.\n\nDefault: `TIMEOUT = 30`"],
)
def test_it_verifies(acme, text):
    assert compared(acme, "page.md", text) == (["verified"], [])


def test_a_default_in_a_call_is_linked_by_its_argument_but_one_of_two_namesakes_is_not(acme):
    acme.write("docs/conf.py", "")
    acme.write("src/more.py", "class Cache:\n    def __init__(self, retries=3): ...\n")
    text = "``ACME_PAGE_SIZE`` defaults to {}.\n\nClient and Cache retry. ``retries`` defaults to 3.\n"
    page = acme.write("docs/index.rst", text.format(20))
    assert "several things that have this value: 1" in acme.run("docs", "--code", "src", "--link").stderr
    assert page.read_text() == text.format(":evidence:`20 </src/acme.py#PAGE_SIZE.2>`")
    assert build(acme).stderr == ""
    acme.write("src/acme.py", CODE.replace('SIZE", 20', 'SIZE", 25'))
    assert "this says 20, but `PAGE_SIZE.2` is 25" in build(acme).stderr


def test_the_default_of_a_record_is_linked_but_an_expression_is_not(acme):
    acme.write("docs/conf.py", "")
    page = acme.write(
        "docs/index.rst", "``row_limit`` defaults to 17.\n\n``HASHER`` defaults to ``sha256``.\n"
    )
    assert "values linked: 1" in acme.run("docs", "--code", "src", "--link").stderr
    assert "`17 </src/acme.py#FIELDS.row_limit.default>`" in page.read_text()


def test_a_value_that_two_forms_read_is_linked_once(acme):
    acme.write("docs/conf.py", "extensions = ['myst_parser']")
    page = acme.write("docs/index.md", "## TIMEOUT\n\n:Type: number\n:Default: 30\n")
    assert "defaults: 1 checked," in acme.run("docs", "--code", "src", "--link").stderr
    assert page.read_text().endswith(':Default: [30](../src/acme.py#TIMEOUT "evidence")\n')


@pytest.mark.parametrize("label", ["Default: ``30``", ":Default: ``30``"])
def test_a_linked_value_still_outranks_another_default_of_its_entry(acme, label):
    acme.write("docs/conf.py", "")
    page = acme.write(
        "docs/index.rst", f"TIMEOUT\n=======\n\n{label}\n\nIt has a grace time. Defaults to 1.\n"
    )
    acme.run("docs", "--code", "src", "--link")
    linked = page.read_text()
    again = acme.run("docs", "--code", "src", "--link")
    assert (again.exit_code, page.read_text(), "defaults:" not in again.stderr) == (0, linked, True)


def test_a_look_up_that_is_kept_in_a_field_is_linked(acme):
    acme.write("docs/conf.py", "")
    page = acme.write("docs/index.rst", "``NONCE_SIZE`` defaults to 32.\n")
    acme.run("docs", "--code", "src", "--link")
    assert "`32 </src/acme.py#Lazy.nonce.1>`" in page.read_text()


def test_text_files_are_rst_where_conf_py_says_so(acme):
    page = ".. data:: TIMEOUT\n\n   :Default: ``30``\n\n   How long.\n"
    assert compared(acme, "docs/api.txt", page) == ([], [])
    acme.write("docs/conf.py", "source_suffix = '.txt'\n")
    assert compared(acme, "docs/api.txt", page) == (["verified"], [])


def test_a_decision_record_gets_advice_and_a_baseline_outlives_a_run_without_code(acme):
    assert compared(acme, "adr/001.md", "`TIMEOUT` defaults to 5.") == (["disputed"], [])
    acme.write("page.md", "## TIMEOUT\n\nDefault: 5\n")
    acme.run("page.md", "--code", "src", "--update-baseline")
    assert "add --code DIR" in acme.run("page.md", "--update-baseline").stderr
    assert acme.run("page.md", "--code", "src").exit_code == 0
    assert acme.run("page.md", "--code", "src", "--no-baseline").exit_code == 1


def build(project):
    command = [sys.executable, "-m", "sphinx", "-qW", "-b", "html", "docs", "_build"]
    return subprocess.run(command, cwd=project.folder, capture_output=True, text=True)


def test_linked_values_are_verified_by_a_build_until_the_code_changes(acme):
    conf = acme.write("docs/conf.py", "extensions = [\n    'myst_parser',\n]\n")
    rst = (
        "\ufeffHome\r\n====\r\n\r\n.. toctree::\r\n\r\n   more\r\n\r\n``TIMEOUT`` defaults to ``30``.\r\n\r\n"
        "**The default ``STRICT`` is ``False``.**\r\n\r\nRETRY_SECONDS\r\n  Default: 5 minutes\r\n\r\n"
        "``STRICT``\r\n  Default: *False*\r\n"
    )
    index = acme.write("docs/index.rst", rst.encode())
    more = acme.write(
        "docs/more.md",
        '# B\n\nAcme requires Python 3.11+.\n\n| Name | Default |\n|---|---|\n| `LOG_LEVEL` | `"info"` |\n',
    )
    link = ("docs", "--code", "src", "--link")
    assert "+``TIMEOUT`` defaults to :evidence:" in acme.run(*link, "--dry-run").stdout
    assert index.read_bytes() == rst.encode()
    assert "values linked: 4" in acme.run(*link).stderr
    assert index.read_bytes().decode() == rst.replace(
        "``30``", r":evidence:`\`30\` </src/acme.py#TIMEOUT>`"
    ).replace("5 min", ":evidence:`5 </src/acme.py#RETRY_SECONDS>` min")
    written = [file.read_bytes() for file in (conf, index, more)]
    assert "values linked: 0" in acme.run(*link).stderr
    assert [file.read_bytes() for file in (conf, index, more)] == written

    assert build(acme).stderr == ""
    claims = json.loads((acme.folder / "_build/evidence.json").read_text())["claims"]
    assert [claim["rating"] for claim in claims] == ["verified"] * 4
    acme.write("src/acme.py", CODE.replace("= 30\n", "= 45\n"))
    assert "this says 30, but `TIMEOUT` is 45" in build(acme).stderr


def test_a_page_that_no_build_reads_is_not_linked(acme):
    page = acme.write("README.md", "`TIMEOUT` defaults to 30.")
    assert "no Sphinx build reads the page: 1" in acme.run("README.md", "--code", "src", "--link").stderr
    assert page.read_text() == "`TIMEOUT` defaults to 30."


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--link"], "needs --code"),
        (["--code", "nowhere"], "does not exist"),
        (["--code", ".."], "outside the project"),
        (["--dry-run"], "is for --link"),
        (["--top", "3", "--json"], "print text"),
    ],
)
def test_bad_options(acme, arguments, said):
    acme.write("page.md", "Text.")
    result = acme.run("page.md", *arguments)
    assert (result.exit_code, said in result.stderr) == (2, True)


def test_names_and_paths_that_are_gone(acme):
    """@evidence docs/rules/audit.md#name-gone only what git shows to have been ours"""

    def commit():
        git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
        for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Change"]):
            subprocess.run([*git, *command], cwd=acme.folder, check=True)

    old = acme.write("src/old.py", "def load_all(): ...\ndef save_all(): ...\n")
    text = "Call `load_all()` in `src/old.py`.\n\nCall `save_all` or `their_call`.\n"
    for name in ("guide.md", "adr/001.md", "changelog.md", "2.0-announcement.md"):
        acme.write(f"docs/{name}", text)
    acme.write("docs/other.md", "Call `load_all`:\n\n    from other import load_all\n")
    assert "were not looked for" in acme.run("docs", "--code", "src").stderr
    commit()
    old.unlink()
    assert "src/old.py` is gone" not in acme.run("docs", "--code", "src").stdout  # as in a sparse checkout
    acme.write("src/new.py", "def save_all(): ...\n")
    commit()
    rows = acme.run("docs", "--code", "src").stdout.splitlines()
    assert [(row[:15], row.split("`")[1]) for row in rows] == [
        ("docs/guide.md:1", "load_all"),
        ("docs/guide.md:1", "src/old.py"),
    ]


def test_top_ranks_outside_figures_first_and_never_fails(project):
    project.write(
        "page.md",
        "The queue holds 40 messages.\n\nStudies show that it works.\n\n"
        "With Acme Cloud, storage costs $23 a month.\n\n[Acme](https://example.org) charges $5 a month.\n",
    )
    result = project.run("page.md", "--top", "1")
    assert (result.exit_code, result.stdout.count("\n")) == (0, 1)
    assert result.stdout.startswith("page.md:5: With Acme Cloud")
