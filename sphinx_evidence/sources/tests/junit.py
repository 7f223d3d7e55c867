"""Reading a JUnit report."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal
from xml.parsers import expat

from sphinx_evidence.code.definitions import Unknown

_MAX_DEPTH = 100


@dataclass(slots=True)
class Case:
    report: Path
    suites: tuple[str, ...]
    classname: str
    name: str
    file: str
    timestamp: str
    """Few runners leave the file in, and some leave the time out."""
    outcome: Literal["passed", "skipped", "failed"] = "passed"

    @property
    def day(self) -> str:
        found = re.match(r"\d{4}-\d\d-\d\d", self.timestamp)
        return found[0] if found else ""


def latest_start(cases: list[Case]) -> float | None:
    """By the report's own word, the last moment at which its run can have begun, in seconds since 1970."""
    moments = []
    for timestamp in {case.timestamp for case in cases}:
        with contextlib.suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(timestamp)
            if moment.tzinfo is None:  # it may be the local time of any place
                moment = moment.replace(tzinfo=UTC) + timedelta(hours=12 if "T" in timestamp else 36)
            moments.append(moment.timestamp() + 1)  # many runners drop the fraction of a second
    return max(moments, default=None)


def read_report(data: bytes, path: Path) -> list[Case]:
    """As a stream, so that a hostile file is refused at its first fault, and captured output is not kept."""
    cases: list[Case] = []
    around: list[tuple[str, dict[str, str]]] = []

    def start(tag: str, given: dict[str, str]) -> None:
        if not around and tag not in ("testsuites", "testsuite"):
            raise Unknown("it is not a JUnit report")
        if len(around) > _MAX_DEPTH:
            raise Unknown("it is nested too deeply")
        if tag == "testcase":
            cases.append(_case(path, given, around))
        elif around and around[-1][0] == "testcase":
            if tag in ("failure", "error"):
                cases[-1].outcome = "failed"
            elif tag == "skipped" and cases[-1].outcome == "passed":
                cases[-1].outcome = "skipped"
        around.append((tag, given))

    def refuse(*_: object) -> None:
        raise Unknown("it has a document type, which may declare entities")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _tag: around.pop()
    parser.StartDoctypeDeclHandler = refuse
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise Unknown(f"it is cut short, or is not XML ({error})") from None
    return cases


def _case(path: Path, given: dict[str, str], around: list[tuple[str, dict[str, str]]]) -> Case:
    def nearest(key: str) -> str:
        return given.get(key) or next((outer[key] for _tag, outer in reversed(around) if key in outer), "")

    suites = tuple(outer.get("name", "") for tag, outer in around if tag == "testsuite")
    classname, name = given.get("classname", ""), given.get("name", "")
    case = Case(path, suites, classname, name, nearest("file"), nearest("timestamp"))
    status = given.get("status", "").lower()
    if "failure" in given or status.startswith(("fail", "error")):
        case.outcome = "failed"
    elif status in ("notrun", "skipped", "disabled"):
        case.outcome = "skipped"
    return case
