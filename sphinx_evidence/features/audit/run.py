"""Running the audit's layers as the options ask, and printing what they found."""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from sphinx_evidence.claims.model import Rating
from sphinx_evidence.cli.options import counted, echo_findings
from sphinx_evidence.cli.verify_shared import config_for
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.features import offered
from sphinx_evidence.core.files import shown_path, write_atomic
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.features.audit import baseline
from sphinx_evidence.features.audit.config import audit_table
from sphinx_evidence.features.audit.model import Report, Statement
from sphinx_evidence.features.audit.offline import offline_report
from sphinx_evidence.features.audit.pages import MAX_PAGE_BYTES, find_pages, parse_page
from sphinx_evidence.features.audit.scan import Scan, scan_files, scan_page
from sphinx_evidence.features.audit.stored import as_data
from sphinx_evidence.features.audit.wording import layer_name, limits, reason

if TYPE_CHECKING:
    from sphinx_evidence.features.audit.review import Reviewer

T = TypeVar("T")
STDIN = "<stdin>"
_REPORT_FORMATS = {".json": "json", ".html": "html", ".htm": "html", ".md": "markdown"}


@dataclass(frozen=True)
class Options:
    paths: Sequence[Path]
    sources: Sequence[Path]
    online: bool
    judge: bool
    review: bool
    profiles: Sequence[str]
    advice: bool
    everything: bool
    baseline: Path | None
    update_baseline: bool
    no_baseline: bool
    reports: Sequence[Path]
    emit: str | None
    parser: str | None
    timeout: int | None
    allow_private: bool
    output_format: str


def audit(options: Options) -> int:
    named = [path for path in options.paths if str(path) != "-"]
    first = named[0] if named else Path.cwd()
    config = config_for(first if os.path.isdir(first) else first.parent, options.timeout)  # noqa: PTH112
    if not config.places and config.root.is_relative_to(Path.cwd()):
        config = _rooted_here(config)
    files = find_pages(named, config)
    _refuse_conflicts(options, config, files, stdin=len(named) < len(options.paths))
    path = (options.baseline or baseline.baseline_path(config)).absolute()
    asked_for = bool(options.baseline or audit_table(config).baseline) and not options.update_baseline
    accepted = (
        baseline.read_baseline(path)
        if not options.no_baseline and (asked_for or path.exists())
        else Counter()
    )

    report = _run(options, config, files)
    if options.update_baseline:
        count = baseline.write_baseline(path, report, accepted, config.root)
        click.echo(f"wrote {shown_path(path)} with {counted(count, 'findings')}", err=True)
        accepted = baseline.read_baseline(path)
    new = baseline.unaccepted(report, accepted, config.root)
    findings = baseline.findings_of(new, report, config)
    shown = [item for item in findings if options.advice or item.severity is not Severity.INFO]

    for file in options.reports:
        text = _whole_report(_REPORT_FORMATS[file.suffix.lower()], report, config, shown)
        write_atomic(file, text.encode("utf-8", "replace"))
    if options.emit:
        _emit(report, config, options)
        return 0
    if options.output_format in _REPORT_FORMATS.values():
        click.echo(_whole_report(options.output_format, report, config, shown), nl=False)
    else:
        if options.everything and options.output_format == "text":
            click.echo("".join(f"{line}\n" for s in report.statements for line in _listed(s)), nl=False)
        echo_findings(shown, options.output_format)
    if options.output_format == "text":
        click.echo(
            "\n".join(_summary(report, findings, sum(1 for _ in report.flagged()) - len(new), options)),
            err=True,
        )
    return int(any(item.severity is not Severity.INFO for item in findings))


def _rooted_here(config: Config) -> Config:
    """With no settings and no repository, the working folder is the project, whichever path comes first."""
    marked = any((config.root / name).exists() for name in (".git", "evidence.toml"))
    return config if marked else replace(config, root=Path.cwd())


def _refuse_conflicts(options: Options, config: Config, files: Sequence[Path], *, stdin: bool) -> None:
    if not files and not stdin:
        raise EvidenceError("there is no Markdown, rST or text file to audit, other than what is excluded")
    if options.no_baseline and (options.update_baseline or options.baseline):
        raise click.UsageError("--no-baseline contradicts --baseline and --update-baseline")
    if options.emit and options.output_format != "text":
        raise click.UsageError("use either --emit or --format, not both")
    if options.emit == "ledger" and len(files) + stdin > 1:
        raise click.UsageError("a ledger is for one draft: name one file")
    if options.judge and not (options.online or options.sources or audit_table(config).sources):
        raise click.UsageError("--judge needs passages to judge: add --sources or --online")
    for file in options.reports:
        if file.suffix.lower() not in _REPORT_FORMATS:
            raise click.UsageError(f"--report takes a file that ends in .json, .html or .md, not {file.name}")
        if file.resolve() in files and b"audit: ignore-file -->\n\n# " not in file.read_bytes()[:40]:
            raise click.UsageError(f"--report names {file}, which is one of the pages")


def _scans(
    options: Options, files: Sequence[Path], day: date, profiles: Sequence[str], reviewer: Reviewer | None
) -> Iterator[Scan]:
    extractor = reviewer.extract if reviewer else None
    if any(str(path) == "-" for path in options.paths):
        page = parse_page(STDIN, sys.stdin.buffer.read(MAX_PAGE_BYTES + 1), options.parser or "markdown")
        yield scan_page(page, day, profiles, extractor)
    scans = scan_files(files, options.parser, day, profiles, extractor)
    yield from _progress(scans, len(files), "Reading pages")


def _reviewer(config: Config) -> Reviewer:
    from sphinx_evidence.features.audit.endpoint import endpoint_from
    from sphinx_evidence.features.audit.review import Reviewer

    return Reviewer(endpoint_from(config))


def _run(options: Options, config: Config, files: Sequence[Path]) -> Report:
    reviewer = _reviewer(config) if options.review else None
    day, profiles = today(), list(dict.fromkeys([*audit_table(config).profiles, *options.profiles]))
    report = offline_report(_scans(options, files, day, profiles, reviewer), config, day, profiles)
    if not report.files:
        raise EvidenceError("\n".join(f"{shown_path(item.file)}: {item.message}" for item in report.problems))
    places = [*options.sources, *(config.root / name for name in audit_table(config).sources)]
    if places or options.online or reviewer:
        from sphinx_evidence.features.audit.judge import judge_from
        from sphinx_evidence.features.audit.research import Means, Research

        judge = judge_from(config) if options.judge else None
        Research(
            report, config, Means(places, options.online, options.allow_private, judge, reviewer, _progress)
        ).run()
    return report


def _progress(items: Iterable[T], total: int, what: str) -> Iterable[T]:
    if not total or not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, what, total, console=Console(stderr=True), transient=True)


def _whole_report(format: str, report: Report, config: Config, findings: Sequence[Finding]) -> str:
    if format == "json":
        return json.dumps(as_data(report, config.root, findings), indent=1) + "\n"
    from sphinx_evidence.features.audit.view_files import as_html, as_markdown

    return (as_html if format == "html" else as_markdown)(report, config.root)


def _emit(report: Report, config: Config, options: Options) -> None:
    from sphinx_evidence.features.audit.forms import as_claims, as_ledger

    chosen = [
        statement
        for statement in report.statements
        if options.everything or statement.risk != "low" or statement.evidence or statement.references
    ]
    if options.emit == "claims":
        click.echo(as_claims(chosen, report.date, options.parser))
        return
    ledger = as_ledger(chosen, report.files[0], report.date, config.root)
    click.echo(ledger)
    if open_claims := [statement.id for statement in chosen if statement.rating is not Rating.VERIFIED]:
        click.echo(
            f"note: left to do: qualify, source or remove {', '.join(open_claims)}",
            err=True,
        )
    check_ledger = offered("check-ledger")
    for defect in check_ledger(ledger) if check_ledger else ():
        click.echo(f"note: left to do, at {defect.path}: {defect.message}", err=True)


def _listed(statement: Statement) -> Iterator[str]:
    place = f"{shown_path(statement.place.file)}:{statement.place.line}"
    yield one_line(f"{statement.id} {place} [{statement.category}, {statement.risk} risk] {statement.text}")
    yield f"    {statement.rating}: {reason(statement.basis)}"
    for item in statement.evidence:
        said = f"“{item.passage}”" if item.passage else item.note
        facts = (
            shown_path(item.address),
            item.locator,
            item.kind,
            item.judge and f"judged by {item.judge}",
            said,
        )
        yield one_line(f"    {item.stance}: {', '.join(filter(None, facts))}")


def _summary(report: Report, findings: Sequence[Finding], accepted: int, options: Options) -> Iterator[str]:
    ratings = Counter(statement.rating for statement in report.statements)
    rated = ", ".join(f"{ratings[rating]} {rating}" for rating in reversed(Rating) if ratings[rating])
    read = f"{counted(len(report.statements), 'statements')} in {counted(len(report.files), 'pages')}"
    yield f"{read}{f' ({rated})' if rated else ''}"
    notes = sum(item.severity is Severity.INFO for item in findings)
    counts = [
        counted(len(findings) - notes, "findings"),
        accepted and f"{accepted} more in the baseline",
        notes and f"{counted(notes, 'notes')}{'' if options.advice else ' (see --advice)'}",
    ]
    yield ", ".join(count for count in counts if count)
    if report.not_english:
        yield f"not in English, so only references were found: {counted(len(report.not_english), 'pages')}"
    for layer in report.layers.values():
        if layer.model or layer.note:
            yield one_line(f"{layer_name(layer.name)}: {'; '.join(filter(None, (layer.model, layer.note)))}")
    if skipped := [layer_name(layer.name) for layer in report.layers.values() if not layer.ran]:
        yield f"not run: {', '.join(skipped)}"
    yield " ".join(limits())
