"""``cite``: from an address and a few words to a claim that is ready to paste."""

from __future__ import annotations

import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import click

from sphinx_evidence.claims.citable import names_in
from sphinx_evidence.claims.cite import Citer, NotThere, remarks
from sphinx_evidence.claims.cite_forms import FORMS, Citation, map_source
from sphinx_evidence.cli.options import editing, page_and_name
from sphinx_evidence.cli.verify_shared import config_for, network_options, shown_diff
from sphinx_evidence.code.address import is_test_address, parse_address
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError, Unreadable
from sphinx_evidence.core.reporters import one_line as printable
from sphinx_evidence.sources.address import without_credentials
from sphinx_evidence.sources.matching import quote_parts
from sphinx_evidence.sources.normalise import one_line

_FORM_OF_SUFFIX = {".rst": "rst", ".json": "map", ".yaml": "map", ".yml": "map"}


@click.command("cite")
@click.argument("address", metavar="URL-OR-PATH")
@click.argument("words", nargs=-1)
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
@click.option(
    "--into",
    metavar="MAP",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add it as evidence to a map file, or to the outline in PAGE or PAGE#NAME.",
)
@click.option(
    "--to", "target", metavar="NODE", help="With --into: what it bears on.  [default: the position]"
)
@click.option(
    "--relation",
    type=click.Choice(("supports", "contradicts", "qualifies")),
    help="With --into: how it bears on that.  [default: supports]",
)
@click.option("--note", metavar="TEXT", help="With --into: why the edge holds.")
@click.option(
    "--published",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    help="The source's date, if it gives none.",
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
    into: Path | None,
    target: str | None,
    relation: str | None,
    note: str | None,
    published: datetime | None,
    timeout: int | None,
    allow_private: bool,
) -> None:
    """Print a claim that cites FILE#NAME, or that quotes the passage which holds WORDS.

    A name gets its value, or its pin. A quote gets its title, publisher, dates, exact excerpt and locator;
    a date that the source does not give is left empty. A folder is searched for the name or the words.
    A file alone gives a list of its names. FILE::TEST, and a bound such as FILE#NAME=..200, are kept.

    Exit status: 0 printed, 1 the name or words are not there, 2 the source could not be read.
    """
    phrase = " ".join(words)
    if not (words or into) and os.path.isfile(address):  # noqa: PTH113 (never raises)
        _list_names(Path(address).resolve())
        return
    if not words and not parse_address(address) and parse_address(f"{address}@"):
        address += "@"  # a section of a page is pinned
    _require_words_or_name(address, phrase)
    if (into and (form or page)) or (not into and (target or relation or note)):
        raise click.UsageError("--into goes with --to, --relation and --note, and not with --format or --for")
    form, page = ("map", into) if into else (form, page)
    is_for_outline = into is not None and page_and_name(into) is not None
    form = form or _FORM_OF_SUFFIX.get(page.suffix.lower() if page else "", "myst")
    folder = Path.cwd() if page is None else page.resolve() if page.is_dir() else page.resolve().parent
    found = _candidates(
        Citer(config_for(folder, timeout), folder, form == "map", allow_private), address, phrase
    )
    citation = _chosen(found, occurrence)
    citation = replace(citation, id=name or citation.id, statement=one_line(statement or citation.statement))
    if into and is_for_outline:
        _add_to_outline(citation, into, target, relation or "supports", note)
        return
    if published:
        citation = replace(citation, published=str(published.date()))
    elif form == "map" and citation.file and not citation.published:
        citation = replace(citation, published=_date_of(citation.file, or_today=bool(into)))
    if into:
        _add(citation, into, phrase, target, relation or "supports", note)
    else:
        click.echo(FORMS[form](citation))
    for remark in remarks(citation, for_map=form == "map"):
        _note(remark)


def _list_names(file: Path) -> None:
    try:
        rows = names_in(file, config_for(file.parent, None))
    except Unknown as error:
        raise EvidenceError(printable(f"{error}; give a few words of the passage to quote")) from None
    for row in rows:
        click.echo(printable(row))
    if not rows:
        _note("the file has no names; give a few words of the passage to quote")


def _require_words_or_name(address: str, phrase: str) -> None:
    is_named = parse_address(address) or is_test_address(address)
    is_named = is_named or ("#" in address and Path(address.partition("#")[0]).is_dir())
    if not (quote_parts(phrase) or is_named):
        raise click.UsageError("give a few words of the passage, or write FILE#NAME")


def _chosen(found: list[Citation], occurrence: int) -> Citation:
    if occurrence > len(found):
        raise click.UsageError(f"--occurrence is {occurrence}, and the words are in {len(found)}")
    if len(found) > 1:
        _note(f"this is passage {occurrence} of {len(found)} with these words; --occurrence picks another")
    return found[occurrence - 1]


def _date_of(file: Path, *, or_today: bool) -> str:
    from sphinx_evidence.core.git import last_committed

    day = min(last_committed(file), str(today()))
    if not day and or_today:
        _note("git gives no date for the file as it is now, so it is dated today")
        return str(today())
    return day


def _add(
    citation: Citation, into: Path, words: str, target: str | None, relation: str, note: str | None
) -> None:
    from sphinx_evidence.maps.extend import Evidence, add_evidence
    from sphinx_evidence.maps.read import load_map

    if not citation.published:
        raise EvidenceError("the source gives no date, and a map needs one: give it with --published")
    said, note = citation.statement.replace("`", ""), note or _usual_note(citation)
    evidence = Evidence(map_source(citation), said or words, said or citation.excerpt, target, relation, note)
    with editing(into.parent):
        node = add_evidence(load_map(into), evidence)
    click.echo(printable(f"Added `{node}` to {into}: it {relation} {target or 'the position'}."))


def _add_to_outline(
    citation: Citation, into: Path, target: str | None, relation: str, note: str | None
) -> None:
    from sphinx_evidence.claims.outline_edit import add_item

    page, name = page_and_name(into) or (into, "")
    with editing(page.parent):
        node = add_item(page, name, target, relation, citation, one_line(note or _usual_note(citation)))
    click.echo(printable(f"Added `{node}` to {into}: it {relation} {target or 'the position'}."))


def _usual_note(citation: Citation) -> str:
    return f"{'Quoted' if citation.excerpt else 'Read'} from {citation.title}."


def _candidates(citer: Citer, address: str, words: str) -> list[Citation]:
    try:
        return citer.candidates(address, words)
    except Unreadable as error:
        raise EvidenceError(printable(f"cannot read {without_credentials(address)}: {error}")) from None
    except NotThere as error:
        click.echo(printable(str(error)), err=True)
        if error.nearest:
            click.echo(f"the nearest passage: {shown_diff(error.nearest)}", err=True)
        click.get_current_context().exit(1)


def _note(text: str) -> None:
    click.echo(f"note: {text}", err=True)
