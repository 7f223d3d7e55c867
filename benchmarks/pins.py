"""Do pins survive a formatter? Copies the folders, formats the copy, and compares every declaration's pin.

python benchmarks/pins.py "npx prettier --write --no-semi --print-width 40" node_modules/express/lib
python benchmarks/pins.py "ruff format --isolated --line-length 60" .venv/lib/python3.13/site-packages/click
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown, dotted

SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".go", ".rs", ".java", ".c", ".h", ".cpp")


def pins(root, files):
    code = Codebase(root, lambda path: path.read_text("utf-8") if path.is_file() else None)
    found, declined = {}, 0
    for file in files:
        names = [None]
        with suppress(Unknown):
            names = list(code.module(file).names())
        for name in names:
            try:
                found[f"{file.relative_to(root)}#{dotted(name or ())}"] = code.find(file, name).pin
            except Unknown:
                declined += 1
    return found, declined


def main(formatter, *folders):
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve()
        for number, folder in enumerate(folders):
            shutil.copytree(folder, root / str(number))
        files = sorted(path for path in root.rglob("*") if path.suffix in SUFFIXES)
        texts = [file.read_bytes() for file in files]
        before, declined = pins(root, files)
        subprocess.run([*shlex.split(formatter), *files], check=True, stdout=subprocess.DEVNULL)
        edited = sum(file.read_bytes() != text for file, text in zip(files, texts, strict=True))
        after, _ = pins(root, files)
    changed = [name for name, pin in before.items() if after.get(name) != pin]
    print(*(f"{'changed' if name in after else 'lost'}: {name}\n" for name in changed[:20]), sep="", end="")
    print(
        f"{len(before) - len(changed)} of {len(before)} pins survive;"
        f" {edited} of {len(files)} files reformatted; {declined} names or files declined"
    )
    return bool(changed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
