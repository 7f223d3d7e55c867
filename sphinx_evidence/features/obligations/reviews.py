"""Pairing reviews with the tags that they vouch for, and writing one."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.features.obligations import ttsc
from sphinx_evidence.features.obligations.model import Tag, TaggedFile, Unit, Unparsed, digest
from sphinx_evidence.features.obligations.results import Answer, Obligation, Trace
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Edit, Refused, Splice
from sphinx_evidence.markup.writer.readings import part, words
from sphinx_evidence.markup.writer.syntaxes import Syntax

_ENDS_COMMENT = {
    "python": ("\\", '"""', "'''"),
    "typescript": ("*/",),
    "prisma": ("*/",),
    "markdown": ("-->",),
}


def fingerprint(answers: Sequence[Answer], *, earlier: bool = False) -> str:
    """For one tag. Where it answers in two references, such as two versions of an API, it covers both."""
    units = {answer.target for answer in answers}
    each = sorted({unit.source.earlier_fingerprint(unit) if earlier else unit.fingerprint for unit in units})
    return each[0] if len(each) == 1 else digest(each)


def by_tag(trace: Trace) -> dict[Tag, list[tuple[Obligation, Answer]]]:
    grouped: dict[Tag, list[tuple[Obligation, Answer]]] = {}
    for obligation in trace.obligations:
        for answers in obligation.answers.values():
            for answer in answers:
                grouped.setdefault(answer.tag, []).append((obligation, answer))
    return grouped


def check_reviews(trace: Trace) -> Iterator[Finding]:
    """Also gives each answer its review."""
    paired: dict[Tag, Tag] = {}
    for hosts in dict.fromkeys(obligation.hosts for obligation in trace.obligations):
        for host in hosts.declarations:
            if host.tags:
                yield from _pair(host, paired, trace)
    for tag, uses in by_tag(trace).items():
        review = paired.get(tag)
        demanding = next(((o, answer) for o, answer in uses if o.reference.require_review), None)
        if not (review or demanding):
            if asking := next((o for o, _answer in uses if o.reference.plain_review), None):
                fix = f"Write `@{tag.review_name} {tag.target} <what you checked>`."
                message = f"`{asking.name}` needs a review of `{tag.target}`"
                yield finding("missing-review", tag.place, message, fix=fix)
            continue
        current = fingerprint([answer for _obligation, answer in uses])
        if review and review.fingerprint not in ("", current) and _holds_otherwise(review.fingerprint, uses):
            current = review.fingerprint
        for _obligation, answer in uses:
            answer.review, answer.fingerprint = review, current
        if demanding and demanding[1].review_state != "current":
            yield _not_current(*demanding)


def _holds_otherwise(stated: str, uses: Sequence[tuple[Obligation, Answer]]) -> bool:
    """By the recipe of ``@ttsc/evidence``, or of an earlier release."""
    if len(stated) == ttsc.DIGITS:
        return all(ttsc.fingerprint(answer.target, o.units) == stated for o, answer in uses)
    return fingerprint([answer for _obligation, answer in uses], earlier=True) == stated


def _pair(host: Unit, paired: dict[Tag, Tag], trace: Trace) -> Iterator[Finding]:
    reviews: dict[tuple[bool, str], Tag] = {}
    for tag in host.tags:
        if (
            tag.is_review
            and tag.target
            and (first := reviews.setdefault((tag.excludes, tag.target), tag)) != tag
        ):
            message = f"`{tag.target}` is already reviewed at {trace.where(first)}"
            yield finding("duplicate-review", tag.place, message)
    if not reviews:
        return
    written = {(tag.excludes, tag.target): tag for tag in host.tags if not tag.is_review}
    paired |= {
        t: r for t in host.tags if not t.is_review and (r := reviews.get((t.excludes, t.target))) and r.reason
    }
    for (excludes, target), review in reviews.items():
        if (excludes, target) not in written:
            other = written.get((not excludes, target))
            near = [spelling for kind, spelling in written if kind == excludes]
            fix = f"did you mean `@{other.review_name}`?" if other else did_you_mean(target, near)
            message = (
                f"`{host.title}` has no {'exclusion' if excludes else 'citation'} of `{target}` to review"
            )
            yield finding("orphan-review", review.place, message, fix=fix)


def _not_current(obligation: Obligation, answer: Answer) -> Finding:
    tag, review, name = answer.tag, answer.review, shlex.quote(obligation.units.name(answer.target))
    fix = (
        f"Read both sides with `sphinx-evidence obligations review {name}`, "
        f"then write `@{tag.review_name} {tag.target} #{answer.fingerprint} <what you checked>`."
    )
    if review is None:
        return finding(
            "missing-review", tag.place, f"`{obligation.name}` needs a review of `{tag.target}`", fix=fix
        )
    if not review.fingerprint:
        return finding(
            "missing-review", review.place, f"the review of `{tag.target}` has no fingerprint", fix=fix
        )
    message = f"`{tag.target}` has changed since it was reviewed"
    if len(review.fingerprint) == ttsc.DIGITS and answer.target.source.type != "markdown":
        message = (
            f"the review of `{tag.target}` has expired: its 7-digit fingerprint is from `@ttsc/evidence`, "
            "and the unit has changed or that tool takes it another way"
        )
    return finding("expired-review", review.place, message, fix=fix)


def write_review(trace: Trace, answer: Answer, text: str) -> int:
    """Put the review ``text`` after its tag, or in the place of the old review. Returns its line."""
    tag, library = answer.tag, trace.library
    file = tag.place.file
    markup = answer.host.source.type
    markup = markup if markup != "claims" else "rst" if file.endswith(".rst") else "markdown"
    before = library.source(markup, file)
    decoded = library.decoded(file)
    if LINE_BREAK.sub("\n", decoded.text) != before.text:
        raise EvidenceError(f"{library.shown(file)} has changed since it was read; run the command again")
    for mark in _ENDS_COMMENT.get(markup, ()):
        if mark in text.removeprefix(f"@{tag.review_name} {tag.target}"):
            raise EvidenceError(f"the note cannot hold `{mark}` in this file")

    document = Document(Path(file), decoded, _Tagged(library.reader(markup), file))
    old = next((t for t in answer.host.tags if (t.name, t.target) == (tag.review_name, tag.target)), None)
    line, length = (old or tag).end
    end = document.line_span(line)[0] + length
    if old:
        edit = Edit(Splice(document.offset(old.place), end, text), _reading(old), part("tag", words(text)))
    else:
        added = tag.joint.replace("\n", document.newline) + text
        edit = Edit(Splice(end, end, added), _reading(tag), _reading(tag) + part("tag", words(text)))
    try:
        document.apply(edit)
    except Refused:
        raise EvidenceError(
            f"the comment at {trace.where(tag)} has no room for a review; add it yourself: {text}"
        ) from None
    document.save()
    return old.place.line if old else line + tag.joint.count("\n")


def _reading(tag: Tag) -> str:
    return part(
        "tag", words(f"@{tag.name} {tag.target} {tag.fingerprint and '#'}{tag.fingerprint} {tag.reason}")
    )


class _Tagged(Syntax):
    """A file as obligations read it: its units, each with its tags."""

    def __init__(self, reader: Callable[[str, str], TaggedFile], file: str) -> None:
        self._reader, self._file = reader, file

    def read(self, text: str) -> str:
        try:
            source = self._reader(self._file, LINE_BREAK.sub("\n", text))
        except Unparsed:
            return ""
        units, seen = [], set[Tag]()
        for unit in source.units:
            own = [tag for tag in unit.tags if tag not in seen]  # one comment may serve several units
            seen.update(own)
            units.append(part(unit.title, "".join(map(_reading, own))))
        return "".join(units) + part("findings", str(len(source.findings)))
