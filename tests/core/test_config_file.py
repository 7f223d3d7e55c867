import pytest

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.config_file import load_config


@pytest.fixture
def root(tmp_path):
    for folder in (".git", "docs"):
        (tmp_path / "project" / folder).mkdir(parents=True)
    return tmp_path.resolve() / "project"


def test_nothing_is_required_and_nothing_above_the_repository_is_read(root):
    (root.parent / "evidence.toml").write_text("retries = 9")
    assert load_config(root / "docs") == (Config(root), [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_file_is_found_by_walking_up(root, encoding):
    (root / "evidence.toml").write_bytes("max-age-days = 7\r\n".encode(encoding))
    (root / "docs" / "pyproject.toml").write_text("[tool.other]\nbroken =")
    assert load_config(root / "docs") == (Config(root, max_age_days=7), [])


def test_conf_py_overrides_pyproject(root):
    (root / "pyproject.toml").write_text("[tool.sphinx-evidence]\nretries = 5\nmax-age-days = 7")
    assert load_config(root, {"evidence_retries": 1}) == (Config(root, retries=1, max_age_days=7), [])


def test_whole_number_written_as_a_float(root):
    (root / "evidence.toml").write_text("retries = 4.0")
    assert repr(load_config(root)[0].retries) == "4"


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("max-age-day = 7", "did you mean `max-age-days`?"),
        ('retries = "two"', "integer"),
        ("timeout = nan", "finite"),
        ("timeout = inf", "finite"),
        ('notice = " "', "cannot be empty"),
        ('severity = {old-sorce = "off"}', "did you mean `old-source`?"),
        ('severity = {self-edge = "off"}', "cannot be lowered alone"),
        ("retries = = 1", "cannot read"),
    ],
)
def test_bad_setting_is_reported_on_its_line_and_keeps_its_default(root, setting, words):
    """@evidence docs/rules/settings.md#invalid-config Each bad setting is reported on its line."""
    (root / "evidence.toml").write_text(f"# Settings\n{setting}\n")
    config, (item,) = load_config(root)
    assert (config, item.rule, item.line) == (Config(root), "invalid-config", 2)
    assert words in f"{item.message} {item.fix}"
