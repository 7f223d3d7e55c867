"""Reviews as `@ttsc/evidence` wants them."""

from hashlib import sha256

import pytest

from tests.obligations.support import entry, function, side

RETRIES = "docs/spec.md#retries"


def theirs(*rows):
    joined = "".join(f"{name}\0{kind}\0{sha256(text.encode()).hexdigest()}\0" for name, kind, text in rows)
    return sha256(joined.encode()).hexdigest()[:7]


def cite(repo, target, review):
    repo.write("src/a.py", function("a", f"@evidence {target} Why.", review))


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("\n", "  \r\n", []),
        ("## Retries\n", "## Retries\n\n<!--\nA remark.\n\n-->\n", []),
        ("times.", "times.<!-- A remark. -->", []),
        ("Twenty", "Thirty", []),
        ("twelve", "ten", ["expired-review"]),
        ("longer", "less", ["expired-review"]),
    ],
)
def test_a_sections_fingerprint_is_accepted_until_it_changes(repo, old, new, rules):
    repo.spec(require_review=True)
    value = theirs(
        ("docs/spec.md#backoff", "h3", "### Backoff\n\nWait longer each time."),
        (RETRIES, "h2", "## Retries\n\nTry twelve times."),
    )
    cite(repo, RETRIES, f"@evidenceReview {RETRIES} #{value} Read.")
    repo.replace("docs/spec.md", old, new)
    assert [rule for rule in repo.check().rules if rule != "unanswered-unit"] == rules


def test_a_declarations_fingerprint_is_accepted_until_it_changes(repo):
    repo.write("src/s.ts", "/** A sale. */\nexport interface Sale {\n  /** Net. */\n  price: number;\n}\n")
    repo.configure(entry("python", side("typescript", require_review=True)))
    value = theirs(
        ("Sale", "type", "export interface Sale {\n  price: number;\n}\0"),
        ("Sale.price", "property", "  price: number;\0"),
    )
    cite(repo, "s.ts#Sale", f"@evidenceReview s.ts#Sale #{value} Read.")
    assert repo.check().rules == []
    repo.replace("src/s.ts", "number", "string")
    assert repo.check().rules == ["expired-review"]


@pytest.mark.parametrize(
    ("review", "state"),
    [
        (f"@evidenceReview {RETRIES} Read.", "answered"),
        (f"@evidenceReview {RETRIES} #0000000 Read.", "answered"),
        ("", "review-missing"),
    ],
)
def test_a_plain_review_needs_no_fingerprint(repo, review, state):
    repo.spec(require_plain_review=True)
    cite(repo, RETRIES, review)
    result = repo.check()
    assert (result.states()[RETRIES], "missing-review" in result.rules) == (state, not review)
