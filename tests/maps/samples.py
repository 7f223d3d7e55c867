"""A small valid map, and ways to change and check it."""

import hashlib
import json

from sphinx_evidence.core.findings import Place
from sphinx_evidence.maps.read import parse_map
from sphinx_evidence.maps.validate import validate_map

RECEIPT = "59525bc96282aa80cd7a4323f9fc60869680f4867c2f3a59be23e684313f435e"
"""What Doubt 0.8.0 gives for ``sample()``."""


def node(name, kind="claim", **more):
    return {"id": name, "type": kind, "label": name.title(), "text": f"About {name}.", **more}


def edge(start, end, relation="supports"):
    return {"from": start, "to": end, "relation": relation, "note": "It follows."}


def source(name, publisher, excerpt):
    return {
        "id": name,
        "title": "Test fixture",
        "publisher": publisher,
        "date": "2026-01-05",
        "retrievedAt": "2026-02-01",
        "url": f"./{name}.md",
        "locator": "L1-L3",
        "excerpt": excerpt,
    }


def sample():
    return {
        "title": "Cache the café’s menu 🍰",
        "question": "Should the menu be cached?",
        "verdict": "Yes, for a minute.",
        "updatedAt": "2026-03-01",
        "nodes": [
            node("cache", "position"),
            node("latency"),
            node("timing", "evidence", sourceId="bench"),
            node("stale", "evidence", sourceId="report"),
            node("memory", "unknown"),
        ],
        "edges": [
            edge("latency", "cache"),
            edge("timing", "latency"),
            edge("stale", "cache", "contradicts"),
            edge("memory", "cache", "missing"),
        ],
        "sources": [
            source(
                "bench", "Platform team", "With the cache on, the page was served in a tenth of the time."
            ),
            source("report", "Support team", "Two customers were shown a price that had already changed."),
        ],
    }


def record_for(excerpt):
    return {
        "status": "verified",
        "method": "normalized-excerpt-match",
        "checkedAt": "2026-02-01T09:30:00.000Z",
        "contentSha256": "0" * 64,
        "excerptSha256": hashlib.sha256(excerpt.encode()).hexdigest(),
        "locatorStatus": "matched",
        "finalUrl": "./bench.md",
    }


def changed(path, value):
    """``sample()`` with one value set. A path is like ``nodes.1.label``."""
    data = target = sample()
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        target = target[step]
    if isinstance(target, list) and last == len(target):
        target.append(value)
    else:
        target[last] = value
    return data


def as_text(data):
    return json.dumps(data, indent=2, ensure_ascii=False)


def check_text(text):
    return validate_map(parse_map(text, Place("/map")))


def pairs(findings):
    return sorted((item.rule, item.path) for item in findings)
