"""Which keys of a data file are dependencies, images or versions, and by whose rules they are read."""

from __future__ import annotations

import re
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from sphinx_evidence.code.definitions import Name

Scheme = Literal["python", "npm", "cargo", "terraform", "least", "exact", "image"]

REQUIREMENTS_FILE = r"(?:.*requirements[^/]*|.*/constraints[^/]*|.*/requirements/[^/]+)\.(?:txt|in)"
_PYTHON_LISTS = {  # file: the names, with a line break between steps, of its lists of requirements
    r".*\.toml": r"project\noptional-dependencies\n.+|dependency-groups\n.+"
    r"|(?:.+\n)*.*(?:dependencies|requires)",
    r".*\.(?:cfg|ini)": r"options\.extras_require\n.+|.+\n(?:\w+_requires?|deps|requires)",
    REQUIREMENTS_FILE: "",
}
_DEPENDENCIES: list[tuple[str, str, Scheme]] = [  # file, and the name of what holds them
    (r".*/package\.json", r"\w*[dD]ependencies|engines|volta|overrides|resolutions", "npm"),
    (r".*/Cargo\.toml", r"(?:.+\n)*(?:\w+-)?dependencies", "cargo"),
    (r".*/pyproject\.toml", r"tool\npoetry\n(?:group\n.+\n)?(?:dev-)?dependencies", "python"),
    (r".*/Pipfile", r"(?:dev-)?packages", "python"),
    (r".*/go\.mod", "require", "exact"),
    (r".*\.lock", "packages?", "exact"),
    (r".*/pom\.xml", r"(?:.+\n)*(?:dependency|plugin)", "exact"),
    (r".*\.(?:tf|tofu)", r"terraform\nrequired_providers", "terraform"),
    *((file, name, "python") for file, name in _PYTHON_LISTS.items()),
]
_VERSIONS: list[tuple[str, str, Scheme]] = [  # file, and the last step of the name
    (r".*/go\.mod", "go", "least"),
    (r".*/go\.mod", "toolchain", "exact"),
    (r".*/Cargo\.toml", "rust-version", "least"),
    (r".*", "requires-python|python_requires", "python"),
    (r".*\.(?:tf|tofu)", "(?:required_)?version", "terraform"),
    (r".*", r"(?i:(?:.*[_-])?image)|FROM|uses|packageManager|toolchain", "image"),
]
_VERSION_NAME = re.compile(
    r"(?:.*[_.-])?(?:versions?|tag)|\w+Version|python|node|nodejs|go|golang|java|jdk|ruby|php|rust",
    re.IGNORECASE,
)


class Versioned(NamedTuple):
    scheme: Scheme
    is_dependency: bool = False
    """That it is declared at all is worth a claim."""


def _fits(file: PurePath, name: Name, file_pattern: str, name_pattern: str) -> bool:
    return bool(
        re.fullmatch(file_pattern, f"/{file.parent.name}/{file.name}")
        and re.fullmatch(name_pattern, "\n".join(name))
    )


def holds_requirements(file: PurePath, name: Name) -> bool:
    return any(_fits(file, name, *patterns) for patterns in _PYTHON_LISTS.items())


def names_a_version(name: Name) -> bool:
    """By its last key, so that the items of `python-version: [3.9, 3.10]` count."""
    keys = [step for step in name if not step.isdecimal()]
    return bool(keys and _VERSION_NAME.fullmatch(keys[-1]))


def versioned(file: PurePath, name: Name) -> Versioned | None:
    """None if the name is that of any other value."""
    for file_pattern, holder, scheme in _DEPENDENCIES:
        if name[-1] == "version" and _fits(file, name[:-2], file_pattern, holder):
            return Versioned(scheme)
        if not name[-1].isdecimal() and _fits(file, name[:-1], file_pattern, holder):
            return Versioned(scheme, is_dependency=True)
    for file_pattern, key, scheme in _VERSIONS:
        if _fits(file, name[-1:], file_pattern, key):
            return Versioned(scheme)
    return Versioned("exact") if names_a_version(name) else None


def is_indirect(file: PurePath, line: str) -> bool:
    """Whether a line of `go.mod` says that only other modules import its module."""
    return file.name == "go.mod" and bool(re.search(r"//\s*indirect\b", line))


def package_key(name: str) -> str:
    """A package's name as Python's tools normalise it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def requirements_in(listed: Any) -> dict[str, tuple[str, str]]:
    """By package: its versions, and its requirements as written. Those for several platforms are joined."""
    from packaging.requirements import InvalidRequirement, Requirement

    found: dict[str, list[tuple[str, str]]] = {}
    for item in listed.split("\n") if isinstance(listed, str) else listed if isinstance(listed, list) else ():
        text = re.sub(r"(?:^|\s)#.*", "", item).strip() if isinstance(item, str) else ""
        try:
            requirement = Requirement(text)
        except (InvalidRequirement, RecursionError):
            continue
        clauses = sorted(map(str, requirement.specifier), key=lambda clause: (clause[0] in "<!", clause))
        found.setdefault(package_key(requirement.name), []).append((",".join(clauses) or "*", text))
    return {
        package: (" || ".join(dict.fromkeys(each[0] for each in pairs)), "\n".join(each[1] for each in pairs))
        for package, pairs in found.items()
    }
