"""A project that uses every kind of evidence and view, and edits itself at random.

Links are sparse and mostly sound, so that most rebuilds leave most pages alone. A gap in what a page is
known to rest on then shows as a difference from a clean build.
"""

import json
import random
import re
import shutil

from sphinx_evidence.claims.model import fingerprint
from tests.maps.outlines import outline
from tests.site import EXAMPLE, LIMIT, NOTES, a_map, claim, directive

CODE = "from base import BASE\n\nLIMIT = BASE * 10\n\n\ndef take():\n    return LIMIT\n"
REPORT = '<testsuite><testcase classname="test_it" name="test_take">{}</testcase></testsuite>'
CONTRACT = "external-" + "contract"
FIELDS = (
    "source: https://example.org/a\nversion: 1\nevidence: documented\nverified: 2026-12-01\npurpose: P.\n"
)
LOCK = '{"format": "sphinx-evidence-lock", "version": 2}\n\n'
FOREIGN = {"site": "../out", "name": "x", "read": "2026-12-01", "id": "x", "rating": "unverified"}
FACT = "---\ncode: FA-00001\ntype: Fact\ntitle: {}\nstatus: {}\ncreated: 2026-01-01\n---\n\n# A fact\n"
LEDGER = json.loads((EXAMPLE / "capacity.ledger.json").read_text("utf-8"))
FILES = {
    "notes.txt": [NOTES, "\n" + NOTES, NOTES.replace("100", "50"), None],
    "other.txt": [NOTES, "More.\n" + NOTES, "Gone."],
    "adr/notes.txt": [NOTES, NOTES.replace("41", "5")],
    "adr/queue.json": [a_map(), a_map(verdict="No."), a_map(question="Why?"), a_map(edges=[]), None],
    "code/limits.py": [CODE, "# Moved.\n" + CODE, CODE.replace("take", "give")],
    "code/requirements.in": ["-r requirements-base.in\n", "flask==3.1\n"],
    "code/requirements-base.in": ["flask==3.0\n", "flask==2.3\n", None],
    "code/base.py": ["BASE = 10\n", "BASE = 5\n"],
    "code/extra.py": [None, "import os\n", "import sqlite3\n"],
    "test_it.py": ["def test_take():\n    pass\n", "\n\ndef test_take():\n    pass\n", "\n"],
    "more/test_it.py": [None, "def test_take():\n    pass\n"],
    "report.xml": [REPORT.format(""), REPORT.format("<failure/>"), None],
    "evidence.lock": [
        LOCK + json.dumps(FOREIGN | more) + "\n"
        for more in ({"statement": "Far."}, {"statement": "Off."}, {"statement": "Far.", "fallen": ["gone"]})
    ],
    "ledger.json": [LEDGER, LEDGER | {"claims": LEDGER["claims"][:1]}, None],
    "tool.py": [None, "".join(f"# {line}\n" for line in f"{CONTRACT}:\n  source: nowhere".split("\n"))],
}
"""The versions of each file that is no page. None is for no file."""
BASE_FILES = {
    "base/components/facts/FA-00001-a.md": [
        FACT.format(*fields) for fields in (("One", "active"), ("Two", "active"), ("One", "deprecated"))
    ],
    "impl.py": [f'def f():\n    """@evidence adr/000{n}-p.md Done."""\n' for n in (1, 2, 3)],
}
SETTINGS = 'test-results = ["report.xml"]\nsites.far = "../out"\nseverity.unverified = "warning"\n'
MORE_SETTINGS = """knowledge-base = "base"
audit.pages = ["adr/*"]
obligations = [{type = "python", files = "impl.py", reference = {type = "markdown", files = "adr/000*.md"}}]
"""
EVIDENCE = [
    {},
    {"source": "/notes.txt", "locator": "L3", "excerpt": LIMIT},
    {"source": "/other.txt", "excerpt": LIMIT},
    {"source": "/other.txt", "excerpt": LIMIT, "review_by": "2020-01-01", "tags": "old"},
    {"source": "/code/limits.py#LIMIT"},
    {"source": "/code/requirements.in#flask=3"},
    {"source": "/code/limits.py#take"},
    {"test": "/test_it.py::test_take"},
    {"absent": "sqlite3", "in": "/code/*.py"},
    {"absent": "Statement 3", "in": "/adr/0002*"},
    {"source": "/adr/0003-p.md", "excerpt": "Some prose stands here."},
    {"source": "https://example.org/limits", "excerpt": LIMIT},
]
ITEMS = [
    "It allows <100 requests|/code/limits.py#LIMIT>.",
    "It allows <|/code/limits.py#LIMIT>.",
    "It <takes|/test_it.py::test_take>.",
    f"<{LIMIT}|/other.txt>",
    "It is plain.",
]
"""What an outline's item may say, if it is no claim."""
RELATIONS = [*["depends_on"] * 6, "qualifies", "supports", "contradicts", "supersedes"]
NARROW_VIEWS = [
    directive(name, page="adr/000[1-3]*") for name in ("claim-table", "decision-log", "evidence-trail")
]
WIDE_VIEWS = [
    *map(directive, ("claim-table", "claim-graph", "decision-log", "evidence-summary", "evidence-trail")),
    directive("claim-table", tag="old"),
]
PARTS = [
    directive("claim-ledger", "/ledger.json", artifact="/draft.txt"),
    directive("include", "/shared.inc"),
    directive("external-contracts"),
    f"\n```{CONTRACT}\n{FIELDS}```\n",
    "\nIt allows {evidence}`100 requests </code/limits.py#LIMIT>`.\n",
    "\nSee {evidence:map}`queue`.\n",
]


class Editor:
    def __init__(self, site, seed, *, wide_views, every_feature):
        """Obligations and views of the whole site need every page loaded, so they are a choice."""
        self.site, self.dice, self.every_feature = site, random.Random(seed), every_feature
        self.count, self.written, self.history = 0, {}, []
        # With all kinds at once, every page would be tied to every other.
        self.evidence = [*EVIDENCE[:3], *self.dice.sample(EVIDENCE[3:], 2)]
        self.kinds_of_view = WIDE_VIEWS if wide_views else NARROW_VIEWS
        self.parts = self.dice.sample([*PARTS, PARTS[1], *self.kinds_of_view], 3)
        self.views_of_one = ["evidence-trail", *["claim-graph"] * wide_views]
        self.extra_ids = self.dice.choice([[], [], ["far:x"]]) + ["FA-00001"] * every_feature
        self.versions = FILES | (BASE_FILES if every_feature else {})
        self.files = {name: versions[0] for name, versions in self.versions.items()}
        self.pages = {f"adr/{n:04}-p": self.new_page() for n in range(1, 25)}
        self.pages["adr/0001-p"]["parts"].append(directive("evidence-map", "queue.json"))
        self.shared, self.views = {}, self.dice.sample(self.kinds_of_view, 2)
        for edit in [self.add_claim] * 18 + [self.cite, self.add_part, self.add_outline] * 2:
            edit()
        # Sphinx itself leaves stale navigation after a rename, so the pages stand outside any toctree.
        site.write("index.md", "# Home\n")
        site.write("evidence.toml", SETTINGS + MORE_SETTINGS * every_feature)
        site.write("draft.txt", (EXAMPLE / "capacity.md").read_bytes())
        shutil.copytree(EXAMPLE / "measurements", site.source / "measurements")
        self.save()
        self.commit()

    def new_page(self):
        return {
            "title": "A record",
            "status": "Accepted",
            "prose": "",
            "claims": {},
            "cites": [],
            "parts": [],
            "outlines": {},
        }

    def page(self):
        return self.pages[self.dice.choice(sorted(self.pages))]

    def claims(self):
        """Those of some page that has any."""
        return self.dice.choice([c for c in (self.shared, *(p["claims"] for p in self.pages.values())) if c])

    def fresh(self):
        self.count += 1
        return self.count

    def ids(self):
        pages = self.pages.values()
        is_included = any(PARTS[1] in page["parts"] for page in pages)
        has_map = any("queue.json" in part for page in pages for part in page["parts"])
        return [
            *(name for page in pages for name in page["claims"]),
            *(self.shared if is_included else ()),
            *["queue#trial", "queue#adopt"] * has_map,
            *(f"{name}#keep" for page in pages for name in page["outlines"]),
            *self.extra_ids,
        ]

    def new_claim(self):
        dice = self.dice
        links = {
            dice.choice(RELATIONS): dice.choice(self.ids() or ["none"])
            for _ in range(dice.choice((0, 0, 1, 1, 2)))
        }
        if "depends_on" in links and dice.random() < 0.3:
            links["accept_risk"] = links["depends_on"]
        if dice.random() < 0.05:
            links["evidence"] = "queue#trial"
        more = dice.choice([{}] * 12 + [{"rating": "disputed"}, {"aliases": f"a{self.fresh()}"}])
        words = f"Statement {self.fresh()}" if dice.random() < 0.5 else "It is 100"
        return {"words": words, "links": links, "options": dice.choice(self.evidence) | more, "pins": {}}

    def add_claim(self):
        new = self.new_claim()
        claims = self.shared if self.dice.random() < 0.08 else self.page()["claims"]
        claims[f"c{self.fresh()}"] = new | {"only": self.dice.choice([""] * 12 + ["html or dummy", "never"])}

    def change_claim(self):
        self.dice.choice(list(self.claims().values())).update(self.new_claim())

    def reword(self):
        self.dice.choice(list(self.claims().values()))["words"] = f"Other words {self.fresh()}"

    def pin(self):
        pinning = self.dice.choice(list(self.claims().values()))
        for claims in (page["claims"] for page in self.pages.values()):
            for name in claims.keys() & pinning["links"].values():
                pinning["pins"][name] = fingerprint(claims[name]["words"])

    def delete_claim(self):
        self.claims().popitem()

    def move_claim(self):
        name, moved = self.claims().popitem()
        self.page()["claims"][self.dice.choice([name, name, f"c{self.fresh()}"])] = moved

    def new_items(self):
        """Each has its depth, its relation, and words or the id of a claim."""
        relations = ["supports", "supports", "qualifies", "contradicts"]
        return [
            (at % 2, self.dice.choice(relations), self.dice.choice(self.dice.choice([ITEMS, self.ids()])))
            for at in range(self.dice.randrange(1, 4))
        ]

    def add_outline(self):
        self.page()["outlines"][f"m{self.fresh()}"] = self.new_items()

    def change_outline(self):
        outlines = self.dice.choice([p["outlines"] for p in self.pages.values() if p["outlines"]] or [{}])
        for name in list(outlines)[:1]:
            outlines[name] = self.new_items()
            if self.dice.random() < 0.2:
                del outlines[name]

    def cite(self):
        self.page()["cites"].append(self.dice.choice(self.ids()))

    def add_part(self):
        target = self.dice.choice(self.ids())
        of_one = [directive(name, target) for name in self.views_of_one]
        self.page()["parts"].append(self.dice.choice([*self.parts, self.dice.choice(of_one)]))

    def remove_part(self):
        self.dice.choice([page["parts"] for page in self.pages.values() if page["parts"]] or [[""]]).pop()

    def change_view(self):
        self.views[self.dice.randrange(2)] = self.dice.choice(self.kinds_of_view)

    def change_prose(self):
        self.page()["prose"] += "\nSome prose stands here.\n"

    def change_title(self):
        self.page()["title"] = f"Record {self.fresh()}"

    def change_status(self):
        other = self.dice.randrange(1, 9)
        later = (f"Accepted\n\n{verb} ADR-{other}" for verb in ("Supersedes", "Amends"))
        self.page()["status"] = self.dice.choice(["Accepted", "Accepted", "Rejected", *later])

    def add_page(self):
        self.pages[f"adr/{self.fresh():04}-new"] = self.new_page()

    def delete_page(self):
        return self.pages.pop(self.dice.choice(sorted(self.pages)))

    def rename_page(self):
        self.pages[f"adr/{self.fresh():04}-renamed"] = self.delete_page()

    def change_file(self):
        in_use = (name for name in self.versions if any(name[-6:] in str(kind) for kind in self.evidence))
        name = self.dice.choice([*self.versions, *list(in_use) * 3])
        self.files[name] = self.dice.choice([v for v in self.versions[name] if v != self.files[name]])

    def restore_files(self):
        self.files = {name: versions[0] for name, versions in self.versions.items()}

    def commit(self):
        self.site.commit(f"Author {self.fresh()}")

    def edit(self):
        claims = [self.add_claim, self.change_claim, self.reword, self.pin, self.move_claim] * 2
        pages = [self.add_page, self.delete_page, self.rename_page, self.change_title, self.change_status]
        parts = [self.cite, self.add_part, self.remove_part, self.change_view, self.change_prose]
        parts += [self.add_outline, self.change_outline, self.change_outline]
        files = [*[self.change_file] * 5, self.restore_files, self.commit, self.commit]
        chosen = self.dice.choice([*claims, self.delete_claim, *pages, *parts, *files])
        self.history.append(chosen.__name__)
        chosen()
        self.save()

    def save(self):
        # An unknown id makes every analysis a whole one, so few are left, and not for long.
        known = None if self.dice.random() < 0.05 else set(self.ids())
        files = {name: content for name, content in self.files.items() if content}
        files["shared.inc"] = "Shared.\n" + _claims_text(self.shared, known)
        orphan = "---\norphan: true\n---\n"
        files |= {f"view{n}.md": f"{orphan}# View\n{view}" for n, view in enumerate(self.views)}
        for name, page in self.pages.items():
            cites = (f"\nSee {{claim}}`{id}`.\n" for id in page["cites"] if known is None or id in known)
            parts = (part for part in page["parts"] if known is None or _names_only(part, known))
            maps = (_outline_text(*each, known) for each in page["outlines"].items())
            body = "".join([page["prose"], _claims_text(page["claims"], known), *cites, *parts, *maps])
            files[f"{name}.md"] = (
                f"{orphan}# {page['title']}\n\n## Status\n\n{page['status']}\n\n## Body\n{body}"
            )
        for name in self.written.keys() - files.keys():
            (self.site.source / name).unlink()
        for name, content in files.items():
            if self.written.get(name) != content:
                self.site.write(name, content)
        self.written = files


def _names_only(part, known):
    named = re.search(r"\{(?:claim-graph|evidence-trail)\} (\S+)", part)
    return named[1] in known if named else "queue#trial" in known or "{evidence:map}" not in part


def _outline_text(name, items, known):
    rows = ["**Keep.** Yes.", ""]
    for depth, relation, words in items:
        if words not in ITEMS:
            words = f"@{words}@" if known is None or words in known else ITEMS[-1]
        rows.append(f"{'  ' * depth}- {relation}: {words} It counts.")
    return outline("\n".join(rows), "md", f":name: {name}\n:question: Keep it?")


def _claims_text(claims, known):
    text = ""
    for name, each in claims.items():
        links = {
            relation: f"{target} Known." if relation == "accept_risk" else target + _pin(each, target)
            for relation, target in each["links"].items()
            if known is None or (target in known and target != name)
        }
        written = claim(each["words"], id=name, **links, **each["options"])
        text += f"\n`````{{only}} {each['only']}\n{written}`````\n" if each["only"] else written
    return text


def _pin(each, target):
    return f"@{each['pins'][target]}" if target in each["pins"] else ""
