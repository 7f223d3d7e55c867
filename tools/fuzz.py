"""Fuzzes one of the parsers in tests/fuzz/targets.py with atheris: ``nox -s fuzz``.

    python -m tools.fuzz TARGET SECONDS

An input that fails is printed. Add it to tests/fuzz/test_targets.py, then fix its whole kind.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["sphinx_evidence"]):
    from tests.fuzz import targets


def main(name: str, seconds: str) -> None:
    target = getattr(targets, name)

    def one(data: bytes) -> None:
        text = data.decode("utf-8", "ignore")
        try:
            target(text)
        except Exception:
            print(f"fails on {text!r}", file=sys.stderr)
            raise

    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(targets.SEEDS[target]):
            Path(corpus, str(number)).write_text(seed, "utf-8")
        flags = [f"-max_total_time={seconds}", "-timeout=5", "-max_len=3000", f"-artifact_prefix={corpus}/"]
        atheris.Setup([sys.argv[0], corpus, *flags], one)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
