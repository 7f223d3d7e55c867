"""Running the audit's layers, and setting what they found against the baseline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.features.audit import baseline
from sphinx_evidence.features.audit.config import audit_table, baseline_path
from sphinx_evidence.features.audit.in_code.check import check_against_code, inside_project
from sphinx_evidence.features.audit.in_code.compare import Comparison
from sphinx_evidence.features.audit.in_code.track import earlier_record
from sphinx_evidence.features.audit.model import Progress, Report
from sphinx_evidence.features.audit.offline import offline_report
from sphinx_evidence.features.audit.pages import parse_page
from sphinx_evidence.features.audit.scan import PageScan, scan_files, scan_page

if TYPE_CHECKING:
    from sphinx_evidence.features.audit.review import Reviewer

STDIN = "<stdin>"


@dataclass(frozen=True)
class AuditOptions:
    sources: Sequence[Path]
    code: Sequence[Path]
    track: bool
    online: bool
    judge: bool
    review: bool
    profiles: Sequence[str]
    baseline: Path | None
    update_baseline: bool
    no_baseline: bool
    parser: str | None
    allow_private: bool


class AuditResult(NamedTuple):
    report: Report
    findings: list[Finding]
    """Those that the baseline does not accept."""
    accepted: int
    baseline: Path
    written: int | None
    """The findings in the baseline, if this run wrote it."""
    comparison: Comparison | None


def audit(
    files: Sequence[Path], piped: bytes | None, config: Config, options: AuditOptions, progress: Progress
) -> AuditResult:
    """``piped`` is one more page, which has no file."""
    path = (options.baseline or baseline_path(config)).absolute()
    asked_for = bool(options.baseline or audit_table(config).baseline) and not options.update_baseline
    accepted = Counter[baseline.AcceptedFinding]()
    if not options.no_baseline and (asked_for or path.exists()):
        accepted = baseline.read_baseline(path)

    (report, comparison), written = _report(files, piped, config, options, progress), None
    if options.update_baseline:
        written = baseline.write_baseline(path, report, accepted, config.root)
        accepted = baseline.read_baseline(path)
    new = baseline.unaccepted(report, accepted, config.root)
    findings = baseline.findings_of(new, report, config)
    return AuditResult(report, findings, len(list(report.flagged())) - len(new), path, written, comparison)


def _report(
    files: Sequence[Path], piped: bytes | None, config: Config, options: AuditOptions, progress: Progress
) -> tuple[Report, Comparison | None]:
    folders, for_code = inside_project(options.code, config), bool(options.code)
    table, reviewer = audit_table(config), _reviewer(config) if options.review else None
    day, profiles = today(), list(dict.fromkeys([*table.profiles, *options.profiles]))

    def scans() -> Iterator[PageScan]:
        extractor = reviewer.extract if reviewer else None
        if piped is not None:
            yield scan_page(
                parse_page(STDIN, piped, options.parser or "markdown"), day, profiles, extractor, for_code
            )
        yield from progress(
            scan_files(files, options.parser, day, profiles, extractor, for_code), len(files), "Reading pages"
        )

    pages = list(scans())
    report = offline_report(pages, config, day, profiles)
    if not report.files:
        raise EvidenceError("\n".join(f"{shown_path(item.file)}: {item.message}" for item in report.problems))
    places = [*options.sources, *(config.root / name for name in table.sources)]
    if places or options.online or reviewer:
        from sphinx_evidence.features.audit.judge import judge_from
        from sphinx_evidence.features.audit.research import Research, ResearchOptions

        judge = judge_from(config) if options.judge else None
        wanted = ResearchOptions(places, options.online, options.allow_private, judge, reviewer, progress)
        Research(report, config, wanted).run()
    if not for_code:
        return report, None
    uses, record = [page.uses for page in pages if page.uses], earlier_record(config, merging=options.track)
    return report, check_against_code(report, uses, folders, config, record)


def _reviewer(config: Config) -> Reviewer:
    from sphinx_evidence.features.audit.endpoint import endpoint_from
    from sphinx_evidence.features.audit.review import Reviewer

    return Reviewer(endpoint_from(config))
