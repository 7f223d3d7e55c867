"""``cite``: from an address and a few words to a claim that is ready to paste."""

from __future__ import annotations

import os
from pathlib import Path

import click

from sphinx_evidence.cli.cite_forms import FORMS, Citation, suggested_id
from sphinx_evidence.cli.verify_shared import config_for, network_options, shown_diff
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.reporters import one_line as printable
from sphinx_evidence.sources.address import host_of, is_web, without_credentials, without_fragment
from sphinx_evidence.sources.examine import examine
from sphinx_evidence.sources.matching import quote_parts
from sphinx_evidence.sources.model import MAX_EXCERPT, MIN_EXCERPT, Quote, Status, Unreadable
from sphinx_evidence.sources.nearest import word_diff
from sphinx_evidence.sources.normalise import one_line, tidy
from sphinx_evidence.sources.passage import Passage, find_passages
from sphinx_evidence.sources.readings import OpenedSource, Reader

_FORM_OF_SUFFIX = {".rst": "rst", ".json": "map", ".yaml": "map", ".yml": "map"}


@click.command("cite")
@click.argument("address", metavar="URL-OR-PATH")
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--format",
    "form",
    type=click.Choice(tuple(FORMS), case_sensitive=False),
    help="A claim in MyST or rST, or a map's source.  [default: by --for, else myst]",
)
@click.option(
    "--for",
    "page",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="The page or map that will hold it, since a path is relative to that.",
)
@click.option("--id", "name", metavar="ID", help="Its id.  [default: from the words]")
@click.option("--statement", metavar="TEXT", help="What you claim.  [default: the excerpt]")
@click.option(
    "--occurrence",
    metavar="N",
    type=click.IntRange(min=1),
    default=1,
    help="Which passage, when several hold the words.",
)
@network_options
def command(
    address: str,
    words: tuple[str, ...],
    form: str | None,
    page: Path | None,
    name: str | None,
    statement: str | None,
    occurrence: int,
    timeout: int | None,
    allow_private: bool,
) -> None:
    """Find the passage that holds WORDS, and print a claim that quotes it.

    The title, publisher, dates, exact excerpt and locator are filled in. A date that the source does not
    give is left empty.

    Exit status: 0 printed, 1 the words are not there, 2 the source could not be read.
    """
    phrase = " ".join(words)
    if not quote_parts(phrase):
        raise click.UsageError("give a few words of the passage")
    form = form or _FORM_OF_SUFFIX.get(page.suffix.lower() if page else "", "myst")
    folder = Path.cwd() if page is None else page.resolve() if page.is_dir() else page.resolve().parent
    config = config_for(folder, timeout)
    try:
        source = Reader(config, allow_private=allow_private).open(address, Path.cwd() / "-")
    except Unreadable as error:
        raise EvidenceError(printable(f"cannot read {without_credentials(address)}: {error}")) from None
    passage = _choose(source, address, phrase, occurrence, MIN_EXCERPT if form == "map" else 0)

    document, day = source.document, today().isoformat()
    path = None if is_web(address) else Path(source.origin.final_address)
    cited = _relative(path, folder) if path else _web_address(source, address, passage)
    title = one_line(tidy(document.title)) or (
        path.name if path else without_fragment(cited).partition("://")[2]
    )
    outside = path is not None and not path.is_relative_to(config.root)
    owner = "" if outside else config.root.name if path else host_of(address)
    citation = Citation(
        id=name or suggested_id(phrase),
        statement=one_line(statement or ""),
        address=cited,
        title=title,
        publisher=one_line(tidy(document.publisher)) or owner,
        locator=passage.locator,
        published=document.published if document.published <= day else "",
        accessed=day,
        excerpt=passage.excerpt,
    )
    click.echo(FORMS[form](citation))
    if not citation.published:
        _note(
            "the source gives no date" + (": fill in `date`" if form == "map" else ", so none is filled in")
        )
    if form == "map" and not citation.publisher:
        _note("the source names no publisher: fill in `publisher`")
    if form == "map" and not MIN_EXCERPT <= len(passage.excerpt) <= MAX_EXCERPT:
        _note(f"a map's excerpt must have {MIN_EXCERPT} to {MAX_EXCERPT} characters")
    if outside:
        _note("the file is outside the project, so a build will not check it")


def _choose(source: OpenedSource, address: str, phrase: str, occurrence: int, at_least: int) -> Passage:
    passages = find_passages(source.document, phrase, address, at_least=at_least)
    if not passages and source.document.doubt:
        raise EvidenceError(printable(f"cannot read {without_credentials(address)}: {source.document.doubt}"))
    if not passages:
        click.echo("the words are not in the source", err=True)
        if diff := word_diff(source.document.views, phrase):
            click.echo(f"the nearest passage: {shown_diff(diff)}", err=True)
        click.get_current_context().exit(1)
    if occurrence > len(passages):
        raise click.UsageError(f"--occurrence is {occurrence}, and the words are in {len(passages)}")
    if len(passages) > 1:
        _note(f"this is passage {occurrence} of {len(passages)} with these words; --occurrence picks another")
    return passages[occurrence - 1]


def _web_address(source: OpenedSource, address: str, passage: Passage) -> str:
    """The address as given, less a fragment that points somewhere else."""
    address = without_credentials(address).replace(" ", "%20")
    quote = Quote(address, passage.locator, passage.excerpt, Place(""))
    return address if examine(source.document, quote).status is Status.MATCHED else without_fragment(address)


def _relative(path: Path, folder: Path) -> str:
    try:
        relative = Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()
    return relative if relative.startswith("../") else f"./{relative}"


def _note(text: str) -> None:
    click.echo(f"note: {text}", err=True)
