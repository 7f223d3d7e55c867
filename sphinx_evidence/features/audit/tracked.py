"""What a build and ``check`` do for tracked pages. It loads the comparison only when a file has changed."""

from __future__ import annotations

from sphinx_evidence.core.cache import Cache
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.features.audit.config import audit_table, baseline_path


def tracked_findings(config: Config, tree: WorkTree, cache: Cache) -> list[Finding]:
    earlier = cache.load("audit-tracked")
    if earlier and tree.is_unchanged(earlier[1]):
        return list(earlier[0])
    from sphinx_evidence.features.audit.baseline import findings_of_build
    from sphinx_evidence.features.audit.in_code.track import tracked_report

    with tree.recording() as read:
        tree.resolve(baseline_path(config))
        findings = findings_of_build(tracked_report(config, tree, cache), config)
    cache.save("audit-tracked", (findings, tree.states_of(read)))
    return findings


def update_record(config: Config, *, write: bool) -> str:
    """For ``check --fix``. Return a line on what has changed, or nothing."""
    if not audit_table(config).track:
        return ""
    from sphinx_evidence.features.audit.in_code import track

    return track.update_record(config, write=write)
