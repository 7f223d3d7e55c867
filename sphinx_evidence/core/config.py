"""The settings that belong to no feature, and the place of those that do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.core.settings import SWITCH, TEXT, TEXTS, count, setting

T = TypeVar("T")

MAX_AGE_DAYS = 180
MAX_SOURCE_BYTES = 50 * 2**20


@dataclass(frozen=True)
class Config:
    root: Path
    """The project root. A build reads nothing outside it."""

    source_dir: str | None = setting(
        None, TEXT, "Sphinx's source folder, from the project root, for commands that are given none."
    )
    conf_dir: str | None = setting(
        None, TEXT, "The folder with `conf.py`, from the project root, if you build with `sphinx-build -c`."
    )
    severity: Mapping[str, str] = setting(
        {},
        {"type": "object", "additionalProperties": {"enum": [level.value for level in Severity]}},
        "Rule ids with the severity that each should have: `error`, `warning`, `info` or `off`.",
    )
    preview: bool = setting(
        False, SWITCH, "Lower all the map contract's rules to warnings, for live preview."
    )
    notice: str | None = setting(
        None, TEXT, "Your wording for the notice's general caveat. The facts about each page stay."
    )
    claim_display: str = setting(
        "paragraph",
        {"type": "string", "enum": ["paragraph", "card"]},
        "`paragraph` folds a claim's evidence behind a small mark. `card` shows all of it, for audit sites.",
    )
    show_code: bool = setting(
        False,
        SWITCH,
        "Publish the declarations that claims cite, and what a file says in a lost quote's place.",
    )
    withhold: Mapping[str, str] = setting(
        {},
        {"type": "object", "additionalProperties": {"type": "string", "pattern": r"^\d{4}-\d\d-\d\d$"}},
        "Claim ids, map names or page globs, each with a day. Trails omit their earlier texts up to then.",
    )
    max_age_days: int = setting(
        MAX_AGE_DAYS, count(0), "Days for which a matched quote keeps a claim verified."
    )
    old_source_days: int = setting(
        1825, count(0), "A map source published this many days before `updatedAt` gets advice."
    )
    max_graph_nodes: int = setting(
        200, count(0), "A graph with more nodes, or three times as many edges, is shown as an outline."
    )
    decisions: Sequence[str] = setting(
        (), TEXTS, "Globs of the pages that are decision records. Without it they are recognised."
    )
    test_results: Sequence[str] = setting(
        (), TEXTS, "Paths or globs of JUnit reports, from the project root, for claims that cite tests."
    )
    sites: Mapping[str, str] = setting(
        {},
        {"type": "object", "propertyNames": {"pattern": r"^[\w.-]+$"}, "additionalProperties": TEXT},
        "Other sites, for links to `name:id`: an address, or the path of an `evidence.json` or its folder.",
    )
    commit_url: str | None = setting(
        None,
        {"type": "string", "pattern": r"^https?://.*\{commit\}"},
        "The address of a commit, with `{commit}` in it. Without it the `origin` remote decides.",
    )
    file_url: str | None = setting(
        None,
        {"type": "string", "pattern": r"^https?://.*\{path\}"},
        "The address of a project file, with `{path}` in it. Without it the `origin` remote decides.",
    )
    timeout: float = setting(
        30, {"type": "number", "exclusiveMinimum": 0}, "Seconds that `verify` allows one source in all."
    )
    max_redirects: int = setting(5, count(0), "Redirects that `verify` follows for one source.")
    max_source_bytes: int = setting(
        MAX_SOURCE_BYTES, count(1), "The largest source read, after decompression."
    )
    retries: int = setting(2, count(0), "Further tries after a 429 or 5xx answer.")
    connections: int = setting(32, count(1), "Requests that `verify` has open at once.")
    connections_per_host: int = setting(4, count(1), "Requests open at once to one host.")
    skip_hosts: Sequence[str] = setting((), TEXTS, "Globs of hosts that `verify` leaves alone.")
    headers: Mapping[str, Mapping[str, str]] = setting(
        {},
        {"type": "object", "additionalProperties": {"type": "object", "additionalProperties": TEXT}},
        "Request headers for each host. `${NAME}` in a value is read from that environment variable.",
    )
    features: tuple[object, ...] = ()
    """The settings of each feature for which any were given."""
    places: Mapping[str, Place] = field(default_factory=dict, compare=False)
    """Where each setting that was given is written."""

    @property
    def lock_path(self) -> Path:
        return self.root / "evidence.lock"

    def conf_folder(self, source: Path) -> Path:
        """Return the folder with ``conf.py``, given Sphinx's source folder."""
        return self.root / self.conf_dir if self.conf_dir else source

    def of(self, kind: type[T]) -> T:
        """A feature's settings, by their dataclass."""
        for settings in self.features:
            if isinstance(settings, kind):
                return settings
        return kind()
