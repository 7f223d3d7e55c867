"""Development tasks. Plain ``nox`` lints, checks types and tests."""

import shutil
import tempfile
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests"]
nox.options.reuse_venv = "yes"
HERE = Path(__file__).parent.resolve()


@nox.session(python=["3.11", "3.12", "3.13", "3.14", "3.15"])
def tests(session: nox.Session) -> None:
    """Run the tests with the newest Sphinx for each Python."""
    session.install("-e", ".[test]")
    session.run("pytest", "-n", "auto", *session.posargs)


@nox.session(python="3.11")
def oldest(session: nox.Session) -> None:
    """Run the tests with the oldest supported Sphinx and MyST."""
    session.install("-e", ".[test]", "sphinx==8.1.*", "myst-parser==4.0.*")
    session.run("pytest", "-n", "auto", *session.posargs)


@nox.session
def judge(session: nox.Session) -> None:
    """Test `audit --judge` with the real models, which are downloaded (about 650 MB) the first time."""
    session.install("-e", ".[judge]", "pytest", "pytest-xdist", *session.posargs)
    session.run("pytest", "tests/audit/test_real_judge.py", env={"EVIDENCE_REQUIRE_JUDGE": "1"})


@nox.session
def embeddings(session: nox.Session) -> None:
    """Test `kb --semantic` with the real model, which is downloaded (about 90 MB) the first time."""
    session.install("-e", ".[embeddings]", "pytest", "pytest-xdist")
    session.run("pytest", "tests/knowledge/model_check.py")


@nox.session
def fuzz(session: nox.Session) -> None:
    """Fuzz each of our own parsers: nox -s fuzz -- SECONDS."""
    session.install("-e", ".[test]", "atheris")
    of_claims = ("positioned", "locators", "code", "figures", "reports", "records")
    for target in (*of_claims, "tags", "contracts", "components", "indexes"):
        session.run("python", "-m", "tools.fuzz", target, *(session.posargs or ["180"]))


@nox.session(default=False)
def mutate(session: nox.Session) -> None:
    """List the planted faults that no test notices: nox -s mutate -- PART_OF_A_PATH."""
    session.install("-e", ".[test]")
    session.run("python", "-m", "tools.mutate", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style and formatting, tests included."""
    session.install("ruff")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")


@nox.session
def types(session: nox.Session) -> None:
    """Run strict mypy on the package."""
    session.install("-e", ".[lint]")
    session.run("mypy")


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual into docs/_build/html."""
    session.install("-e", ".[docs]")
    session.run("sphinx-build", "-W", "-n", "docs", "docs/_build/html")


@nox.session
def example(session: nox.Session) -> None:
    """Build the example into example_site/_build/html."""
    session.install("-e", ".[docs]")
    session.run("sphinx-build", "-W", "example_site", "example_site/_build/html")


@nox.session(reuse_venv=False)
@nox.parametrize("origin", ["wheel", "git"])
def package(session: nox.Session, origin: str) -> None:
    """Install into an empty environment, and build a site outside the checkout with no `dot` on the PATH."""
    with tempfile.TemporaryDirectory() as folder:
        if origin == "wheel":
            session.run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ".")
        session.install(str(next(Path(folder).glob("*.whl"), f"git+{HERE.as_uri()}")))
        shutil.copytree(HERE / "example_site", Path(folder, "site"), ignore=shutil.ignore_patterns("_build"))
        only_ours = {"PATH": session.bin}
        with session.chdir(folder):
            session.run("sphinx-build", "-W", "-q", "site", "out", env=only_ours)
            session.run("sphinx-evidence", "demo", "--no-open", "--out", "demo", env=only_ours)
        for site in ("out", "demo"):
            if 'class="evidence-svg"' not in Path(folder, site, "claims.html").read_text("utf-8"):
                session.error(f"{site} has no graph")


@nox.session
def benchmarks(session: nox.Session) -> None:
    """Run the benchmarks: nox -s benchmarks -- --peer "node /path/to/doubt/bin/doubt.js"."""
    session.install("-e", ".[test]")
    for name in ("validate", "quotes", "fetch"):
        session.run("python", f"benchmarks/{name}.py", *session.posargs)
    for name in (
        "audit_claims",
        "audit_speed",
        "contracts",
        "obligations",
        "knowledge",
        "weight",
        "values",
        "commands",
        "limits",
    ):
        session.run("python", f"benchmarks/{name}.py")
    session.run("python", "benchmarks/build.py")


@nox.session
def generate(session: nox.Session) -> None:
    """Write the rule reference, the settings' schema and the message template again."""
    session.install("-e", ".")
    session.run("python", "tools/generate.py")
