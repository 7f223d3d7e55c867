"""What imports and names resolve to, in files that exist only in memory."""

import os
from pathlib import Path

import pytest

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.tests import find_test

ROOT = Path("/project").absolute()


def codebase(files):
    texts = {ROOT / name: text for name, text in files.items()}

    def listing(folder):
        return sorted({path.relative_to(folder).parts[0] for path in texts if folder in path.parents})

    return Codebase(ROOT, texts.get, listing, os.path.normpath)


def resolved(file, text, others=()):
    found = codebase({file: text, **dict(others)}).references(ROOT / file)
    return {(".".join(name), line, "import" if is_import else "use") for name, line, is_import in found}


def test_python_names_are_resolved_in_their_scopes():
    text = """\
from .billing import x
import os.path, secrets as s
from .. import *
def f(s):
    from shop import tax
    return x.y, s.choice, tax.rate(os.sep)
s.choice
"""
    assert resolved("src/shop/web/views.py", text) >= {
        ("shop.web.billing.x", 1, "import"),
        ("os.path", 2, "import"),
        ("secrets", 2, "import"),
        ("shop", 3, "import"),
        ("shop.tax", 5, "import"),
        ("shop.web.billing.x.y", 6, "use"),
        ("shop.tax.rate", 6, "use"),
        ("os.sep", 6, "use"),
        ("secrets.choice", 7, "use"),
    }


def test_a_python_package_starts_at_its_topmost_init():
    found = resolved("backend/shop/a.py", "from .billing import x", {"backend/shop/__init__.py": ""})
    assert found == {("shop.billing.x", 1, "import"), ("backend.shop.billing.x", 1, "import")}


def test_a_script_names_packages_by_name_and_its_own_files_by_path():
    text = """\
import _, { merge as m } from "lodash";
import * as tax from "@/tax";
export { pay } from "./billing";
const { join } = require("node:path");
import "./gone.js";
function f() { return [_.pick, tax.rate(m), { join: 1 }, import("lazy")] }
"""
    others = {
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        "src/tax.ts": "",
        "src/billing/index.ts": "",
    }
    found = resolved("src/a.ts", text, others)
    assert {name for name, _line, kind in found if kind == "import"} >= {
        *("lodash", "lodash.merge", "src.tax", "src.billing", "src.billing.pay"),
        *("path", "path.join", "src.gone", "lazy"),
    }
    assert {(name, line) for name, line, kind in found if kind == "use"} == {
        *(("tax.rate", 6), ("rate", 6)),
        ("lodash.pick", 6),
        ("src.tax.rate", 6),
        ("lodash.merge", 6),
    }


@pytest.mark.parametrize(
    ("file", "text"), [("a.go", "package a\nimport ("), ("a.py", "import ("), ("a.ts", "const = ;")]
)
def test_imports_that_cannot_be_listed_are_not_an_empty_list(file, text):
    with pytest.raises(Unknown):
        resolved(file, text)


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.py": "from b import N as M\nfrom os import sep\nZ = 1\ndef f(Z): return M, Z, sep, 'K'\nK = 1",
            "b.py": "BASE = 2\nN = BASE * 2",
        },
        {
            "a.ts": "import { N as M } from './b'; const K = 1; function f() { return [M, 'K'] }",
            "b.ts": "const BASE = 2; export const N = BASE * 2",
        },
        {"a.go": "package a\nfunc f() { _ = N }", "b.go": "package a\nconst BASE = 2\nconst N = BASE * 2"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_the_constants_that_a_declaration_reads(files):
    code, (first, second) = codebase(files), (ROOT / name for name in files)
    constants = code.constants_read_by(code.find(first, ("f",)))
    assert [(each.file, each.name, each.value().data) for each in constants] == [
        (second, ("N",), 4),
        (second, ("BASE",), 2),
    ]
    assert second in code.consulted(first)


@pytest.mark.parametrize(
    ("imports", "exports"),
    [
        ("import b = require('./b'); const { N } = b", "export const N = {}"),
        ("import { N } from './b'", "export declare const N = {}"),
        ("import { N } from '@/b'", "export const N = {}"),
    ],
)
def test_a_pin_of_version_1_follows_no_more_imports_than_it_did(imports, exports):
    def pin(value):
        files = {"a.ts": f"{imports}; function f() {{ return [N, b.N] }}", "b.ts": exports.format(value)}
        files["tsconfig.json"] = '{"compilerOptions": {"paths": {"@/*": ["./*"]}}}'
        return codebase(files).find(ROOT / "a.ts", ("f",)).pin

    assert pin(1) == pin(2)


@pytest.mark.parametrize("name", ["TestHeir::test_m", "test_alias"])
def test_the_cases_of_a_test_are_counted_through_a_base_class_or_an_alias(name):
    text = (
        "import pytest\neach = pytest.mark.parametrize('x', [1, 2, 3])\n@each\ndef test_alias(x): ...\n"
        "@each\nclass TestBase:\n    def test_m(self, x): ...\nclass TestHeir(TestBase): ...\n"
    )
    assert find_test(codebase({"test_a.py": text}), ROOT / "test_a.py", name).listed == 3
