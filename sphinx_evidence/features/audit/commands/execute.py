"""Checking the options of ``audit``, and printing what it found."""

from __future__ import annotations

import contextlib
import difflib
import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import click

from sphinx_evidence.claims.model import Rating
from sphinx_evidence.cli.options import counted, echo_findings
from sphinx_evidence.cli.verify_shared import config_for
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.features import offered
from sphinx_evidence.core.files import shown_path, write_atomic
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.locking import locked
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.features.audit.config import audit_table
from sphinx_evidence.features.audit.in_code.check import NOTHING, inside_project, summary_of
from sphinx_evidence.features.audit.in_code.track import start_tracking
from sphinx_evidence.features.audit.model import Report, Statement
from sphinx_evidence.features.audit.pages import MAX_PAGE_BYTES, find_pages
from sphinx_evidence.features.audit.ranking import in_a_draft, most_in_need
from sphinx_evidence.features.audit.run import AuditOptions, AuditResult, audit
from sphinx_evidence.features.audit.stored import as_data
from sphinx_evidence.features.audit.wording import layer_name, limits, reason

T = TypeVar("T")
_REPORT_FORMATS = {".json": "json", ".html": "html", ".htm": "html", ".md": "markdown"}


@dataclass(frozen=True)
class Options(AuditOptions):
    paths: Sequence[Path]
    link: bool
    dry_run: bool
    top: int | None
    advice: bool
    everything: bool
    reports: Sequence[Path]
    emit: str | None
    timeout: int | None
    output_format: str


def execute(options: Options) -> int:
    named = [path for path in options.paths if str(path) != "-"]
    first = named[0] if named else Path.cwd()
    config = config_for(first if os.path.isdir(first) else first.parent, options.timeout)  # noqa: PTH112
    if not config.places and config.root.is_relative_to(Path.cwd()):
        config = _rooted_here(config)
    stdin = len(named) < len(options.paths)
    options = options if stdin else _with_tracked(options, config)
    named = [path for path in options.paths if str(path) != "-"]
    files = find_pages(named, config.root, audit_table(config).exclude)
    _refuse_conflicts(options, config, files, stdin=stdin)
    piped = sys.stdin.buffer.read(MAX_PAGE_BYTES + 1) if stdin else None
    with locked(config.root) if options.link or options.track else contextlib.nullcontext():
        result = audit(files, piped, config, options, _progress)
        if options.link:
            _link(result, options)
        if options.track and result.comparison:
            for line in start_tracking(config, named, files, result.comparison):
                click.echo(line, err=True)
    _output(result, config, options)
    return int(
        not (options.emit or options.top)
        and any(item.severity is not Severity.INFO for item in result.findings)
    )


def _with_tracked(options: Options, config: Config) -> Options:
    """``--track`` adds to what is tracked already, and tracked pages need no ``--code``."""
    table = audit_table(config)
    pages, code = ([config.root / name for name in names] for names in (table.track, table.code))
    if options.track:
        pages, code = ([path for path in paths if path.exists()] for paths in (pages, code))
        return replace(
            options, paths=inside_project([*pages, *options.paths], config), code=[*code, *options.code]
        )
    are_tracked = all(any(map(path.resolve().is_relative_to, pages)) for path in options.paths)
    return replace(options, code=code) if are_tracked and not options.code else options


def _link(result: AuditResult, options: Options) -> None:
    from sphinx_evidence.features.audit.in_code.link import plan_links
    from sphinx_evidence.sphinxext.commands.site_pages import site_pages

    assert result.comparison
    pairs, texts = result.comparison.pairs, result.comparison.code.texts()
    links = plan_links(pairs, texts, lambda folder: config_for(folder, None), site_pages)
    for document in links.documents:
        name = shown_path(document.path)
        if options.dry_run:
            old, new = document.saved.text.splitlines(), document.text.splitlines()
            click.echo("\n".join(difflib.unified_diff(old, new, name, name, n=0, lineterm="")))
        else:
            document.save()
            click.echo(f"wrote {name}", err=True)
    click.echo(f"values {'to link' if options.dry_run else 'linked'}: {links.made}", err=True)
    for why, count in links.left.most_common():
        click.echo(f"not linked, as {why}: {count}", err=True)


def _output(result: AuditResult, config: Config, options: Options) -> None:
    report = result.report
    if result.written is not None:
        click.echo(
            f"wrote {shown_path(result.baseline)} with {counted(result.written, 'findings')}", err=True
        )
    shown = [item for item in result.findings if options.advice or item.severity is not Severity.INFO]
    for file in options.reports:
        text = _whole_report(_REPORT_FORMATS[file.suffix.lower()], report, config, shown)
        write_atomic(file, text.encode("utf-8", "replace"))
    if options.emit:
        _emit(report, config, options)
    elif options.top:
        for statement, why in most_in_need(report.statements)[: options.top]:
            place = f"{shown_path(statement.place.file)}:{statement.place.line}"
            click.echo(one_line(f"{place}: {statement.text} [{why}]"))
    elif options.output_format in _REPORT_FORMATS.values():
        click.echo(_whole_report(options.output_format, report, config, shown), nl=False)
    elif options.output_format == "text":
        if options.everything:
            click.echo("".join(f"{line}\n" for s in report.statements for line in _listed(s)), nl=False)
        elif _is_a_draft(options):
            click.echo("".join(f"{line}\n" for line in _needing_a_source(report)), nl=False)
        echo_findings(shown, "text")
        click.echo("\n".join(_summary(result, options)), err=True)
    else:
        echo_findings(shown, options.output_format)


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
    if (options.link or options.track) and (not options.code or stdin or options.parser):
        flag = "--link" if options.link else "--track"
        raise click.UsageError(f"{flag} needs --code, and files whose suffix tells their markup")
    if options.dry_run and not options.link:
        raise click.UsageError("--dry-run is for --link")
    if (options.top or options.dry_run) and (options.emit or options.output_format != "text"):
        raise click.UsageError("--top and --dry-run print text: leave out --emit and --format")
    if options.dry_run and (options.update_baseline or options.reports or options.track):
        raise click.UsageError("--dry-run writes nothing: leave out --track, --update-baseline and --report")
    if options.emit == "ledger" and len(files) + stdin > 1:
        raise click.UsageError("a ledger is for one draft: name one file")
    if options.judge and not (options.online or options.sources or audit_table(config).sources):
        raise click.UsageError("--judge needs passages to judge: add --sources or --online")
    for file in options.reports:
        if file.suffix.lower() not in _REPORT_FORMATS:
            raise click.UsageError(f"--report takes a file that ends in .json, .html or .md, not {file.name}")
        if file.resolve() in files and b"audit: ignore-file -->\n\n# " not in file.read_bytes()[:40]:
            raise click.UsageError(f"--report names {file}, which is one of the pages")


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
    from sphinx_evidence.features.audit.commands.forms import as_claims, as_ledger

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
        click.echo(f"note: left to do: qualify, source or remove {', '.join(open_claims)}", err=True)
    if check_ledger := offered("check-ledger"):
        for defect in check_ledger(ledger):
            click.echo(f"note: left to do, at {defect.path}: {defect.message}", err=True)


def _is_a_draft(options: Options) -> bool:
    is_one_page = len(options.paths) == 1 and not options.paths[0].is_dir()
    return is_one_page and not (options.advice or options.link or options.track or options.update_baseline)


def _needing_a_source(report: Report) -> Iterator[str]:
    for statement, signs, step in in_a_draft(report.statements):
        place = f"{shown_path(statement.place.file)}:{statement.place.line}"
        yield one_line(f"{place}: needs a source: {statement.text}")
        yield from (f"    sign: {one_line(sign)}" for sign in signs)
        yield f"    next: {one_line(step)}"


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


def _summary(result: AuditResult, options: Options) -> Iterator[str]:
    report, findings, accepted = result.report, result.findings, result.accepted
    yield from summary_of(result.comparison) if result.comparison else [f"{NOTHING}: add --code DIR"]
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
        if (layer.model or layer.note) and layer.name != "code":
            yield one_line(f"{layer_name(layer.name)}: {'; '.join(filter(None, (layer.model, layer.note)))}")
    if skipped := [layer_name(layer.name) for layer in report.layers.values() if not layer.ran]:
        yield f"not run: {', '.join(skipped)}"
    yield " ".join(limits())
