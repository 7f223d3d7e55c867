"""How many true quotes `verify` finds in real manuals, and how many altered ones it lets through.

The quotes come from other extractors than ours: Chromium's innerText for HTML, and pdftotext for PDF.
"""

from __future__ import annotations

import argparse
import gzip
import importlib.util
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fetch_support import add_peer_argument, serve, tools, verified, verify

# Each Debian package, with globs of its HTML and its PDF manuals under /usr/share.
CORPORA = {
    "tuning": {
        "debian-reference-en": ("debian-reference/*.en.html", "debian-reference/*.en.pdf"),
        "developers-reference": ("developers-reference/*.html", "developers-reference/*.pdf"),
        "python3.11-doc": ("doc/python3.11/html/library/[a-d]*.html", None),
        "debian-policy": ("doc/debian-policy/policy.html/*.html", "doc/debian-policy/**/*.pdf.gz"),
        "debian-faq": ("doc/debian/FAQ/*.en.html", "doc/debian/FAQ/*.en.pdf.gz"),
        "maint-guide": ("doc/maint-guide/html/*.en.html", "doc/maint-guide/*.en.pdf"),
        "debian-handbook": ("doc/debian-handbook/html/en-US/*.html", None),
    },
    "held-out": {
        "debmake-doc": ("doc/debmake-doc/html/*.en.html", "doc/debmake-doc/*.en.pdf"),
        "installation-guide-amd64": (
            "doc/installation-guide-amd64/en/*.html",
            "doc/installation-guide-amd64/en/*.pdf.gz",
        ),
        "debian-history": ("doc/debian-history/docs/*.en.html", "doc/debian-history/docs/*.en.pdf"),
        "bash-doc": ("doc/bash/bashref.html", "doc/bash/bashref.pdf"),
    },
}
CONTENT_TYPES = {"HTML": "text/html", "PDF": "application/pdf"}
LOCATOR = "Section: anywhere in the document"
NEGATED = re.compile(r"\b(is|are|was|must|should|will|does|do|can|may)\b( not\b)?")

Sample = tuple[Path, str]


def find_files(corpus: str, share: Path) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {"HTML": [], "PDF": []}
    missing = [name for name in ("chromium", "pdftotext") if not shutil.which(name)]
    missing += ["playwright (from pip)"] * (importlib.util.find_spec("playwright") is None)
    for package, globs in CORPORA[corpus].items():
        for kind, glob in zip(files, globs, strict=True):
            found = sorted(share.glob(glob)) if glob else []
            files[kind] += found
            missing += [package] * bool(glob and not found)
    if missing:
        print(f"This benchmark cannot run without: {', '.join(dict.fromkeys(missing))}.")
        sys.exit()
    return files


def contents(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def browser_paragraphs(files: list[Path]) -> Iterator[tuple[Path, list[str]]]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("**/*", lambda r: r.continue_() if r.request.url.startswith("file:") else r.abort())
        for path in files:
            page.goto(path.as_uri())
            yield path, page.inner_text("body").split("\n")


def pdftotext_paragraphs(files: list[Path]) -> Iterator[tuple[Path, list[str]]]:
    for path in files:
        run = subprocess.run(["pdftotext", "-", "-"], input=contents(path), capture_output=True, check=True)
        yield path, re.split(r"\n\n|\f", run.stdout.decode())


def sentences(paragraph: str) -> list[str]:
    """The paragraph's whole sentences: from a capital to a full stop. Contents lines have none."""
    pieces = re.split(r"(?<=[.!?]) (?=[A-Z])", " ".join(paragraph.split()))
    return [
        piece for piece in pieces if re.fullmatch(r"[A-Z].* .*[^. ][.!?]", piece) and ". . ." not in piece
    ]


def runs(paragraph: str, chance: random.Random) -> list[str]:
    """The paragraph cut into runs of 8 to 30 words, with no regard for sense."""
    words, cut = paragraph.split(), []
    while words:
        length = chance.randint(8, 30)
        cut.append(" ".join(words[:length]))
        del words[:length]
    return [run for run in cut if ". . ." not in run]


def fits_a_map(quote: str) -> bool:
    return 40 <= len(quote) <= 480 and len({c for c in quote.lower() if c.isalnum()}) >= 6


def alter(quote: str, kind: str, vocabulary: list[str], chance: random.Random) -> str | None:
    pattern = {"word": r"\b[a-z]{2,}\b", "number": r"[0-9]+", "negation": NEGATED}[kind]
    places = list(re.finditer(pattern, quote))
    if not places:
        return None
    at = chance.choice(places)
    if kind == "word":
        new = chance.choice([chance.choice(vocabulary), f"un{at[0]}", f"{at[0]}s", at[0][:-1], ""])
    elif kind == "number":
        new = chance.choice([str(int(at[0]) + 1), f"{at[0]}0", at[0][:-1] or f"1{at[0]}"])
    else:
        new = at[1] if at[2] else f"{at[1]} not"
    return " ".join((quote[: at.start()] + new + quote[at.end() :]).split())


def holds(text: str, quote: str) -> bool:
    not_inside_a_word = r"(?!(?<=\w)\w)"
    return quote in text and bool(re.search(not_inside_a_word + re.escape(quote) + not_inside_a_word, text))


def altered_quotes(
    pool: list[Sample], texts: dict[Path, str], count: int, chance: random.Random
) -> list[Sample]:
    """A third of each kind. An alteration that the document really holds, as whole words, is no test."""
    vocabulary = sorted({word for _, quote in pool for word in re.findall(r"\b[a-z]{3,}\b", quote)})
    altered: list[Sample] = []
    while len(altered) < count:
        path, quote = chance.choice(pool)
        new = alter(quote, ("word", "number", "negation")[len(altered) % 3], vocabulary, chance)
        if new and fits_a_map(new) and not holds(texts[path], new):
            altered.append((path, new))
    return altered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_peer_argument(parser)
    parser.add_argument("--corpus", choices=CORPORA, default="held-out")
    parser.add_argument("--cut", choices=("sentences", "runs"), default="sentences")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument(
        "--count", type=int, default=500, help="true quotes, and altered ones, of each format"
    )
    parser.add_argument("--share", type=Path, default=Path("/usr/share"))
    parser.add_argument("--misses", action="store_true", help="show each of our wrong results")
    arguments = parser.parse_args()
    files = find_files(arguments.corpus, arguments.share)
    commands = tools(arguments.peer)
    chance = random.Random(arguments.seed)

    for kind, extractor in (("HTML", browser_paragraphs), ("PDF", pdftotext_paragraphs)):
        paragraphs = dict(extractor(files[kind]))
        texts = {path: " ".join(" ".join(parts).split()) for path, parts in paragraphs.items()}
        pool = [
            (path, quote)
            for path, parts in paragraphs.items()
            for part in parts
            for quote in (sentences(part) if arguments.cut == "sentences" else runs(part, chance))
            if fits_a_map(quote)
        ]
        true = chance.sample(pool, arguments.count)
        samples = true + altered_quotes(pool, texts, arguments.count, chance)
        print(f"{kind}: {len(paragraphs)} documents, {len(pool)} quotes to draw from")
        names = {path: f"/{number}" for number, path in enumerate(paragraphs)}
        with serve({names[path]: (CONTENT_TYPES[kind], contents(path)) for path in names}) as (base, _):
            for tool, command in commands.items():
                results, _ = verify(
                    command, [(base + names[path], LOCATOR, quote) for path, quote in samples]
                )
                report(tool, results[: len(true)], results[len(true) :])
                if arguments.misses and tool == "sphinx-evidence":
                    show_misses(samples, results, len(true))


def report(tool: str, true: list[dict], altered: list[dict]) -> None:
    found = verified(true)
    unread = Counter(result["message"] for result in true if result["status"] == "unreachable")
    print(
        f"  {tool:16} true quotes matched: {found} of {len(true)} ({found / len(true):.1%});"
        f" altered quotes matched: {verified(altered)} of {len(altered)}"
        + "".join(f"; {count} not read: {message}" for message, count in unread.items())
    )


def show_misses(samples: list[Sample], results: list[dict], true_count: int) -> None:
    marks = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    for index, ((path, quote), result) in enumerate(zip(samples, results, strict=True)):
        if (result["status"] == "verified") != (index < true_count):
            diff = " ".join(marks[kind].format(words) for kind, words in result.get("diff", ()))
            print(f"    {'missed' if index < true_count else 'ACCEPTED'} in {path.name}: {diff or quote}")


if __name__ == "__main__":
    main()
