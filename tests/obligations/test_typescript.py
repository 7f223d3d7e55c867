"""What a TypeScript module exports, and how links resolve."""

import sys

import pytest

from sphinx_evidence.code.syntax.tree import language
from tests.obligations.support import entry, function, side

EVERY = side("typescript", symbol=["type", "function", "property"])
TESTS = side("typescript", files=["test/*.ts"])
SALE = "export class Sale { static currency = 1; price = 1 }\nexport function create() {}\n"


@pytest.mark.parametrize(
    ("code", "kinds"),
    [
        ("interface No {}; function no() {}; export enum E { A }", {}),
        ("export interface I { a: 1; m(): void; f: () => void; (): 1 }", "I:t I.a:p I.m:f I.f:f"),
        ("export type T = { a: 1 } & { m(): 1 }; export type U = { a: 1 } | 2", "T:t T.a:p T.m:f U:t"),
        (
            "export abstract class C { static s = 1; p?: 1; m() {}; abstract k(): 1; h = () => 1; get = 1;"
            " constructor(readonly a: 1, private b: 1, c: 1) {}; get g() { return 1 }; set g(v) {};"
            " private x = 1; protected y() {}; #z = 1; accessor w = 1 }",
            "C:t C.s:p C.prototype.p:p C.prototype.m:f C.prototype.k:f C.prototype.h:f C.prototype.get:p"
            " C.prototype.a:p",
        ),
        (
            "export const a = () => 1, b = (function () {}) as X, c = 1; export let d = () => 1;"
            "export const { e, x: [f, ...g], h = 1 } = y",
            "a:f b:f c:p d:p e:p f:p g:p h:p",
        ),
        ("export function f(a: 1): 1; export function f(a: 2): 2; export function f(a) {}", "f:f"),
        ("export interface I { a: 1 } export interface I { a: 1; b: 1 }", "I:t I.a:p I.b:p"),
        (
            "export interface C { a: 1 } export class C {} export namespace C { export let s }",
            "C:t C.prototype.a:p C.s:p",
        ),
        (
            "export function get() {} export namespace get { export type Output = 1; export const path = 1 }",
            "get:f",
        ),
        ("export namespace A.B { export function f() {} function no() {} }", "A:t A.B:t A.B.f:f"),
        ("export declare namespace N { function f(): 1 }", "N:t N.f:f"),
        ("class C { m() {} } interface I { m(): 1 } export type { C, I as J }", "C:t J:t J.m:f"),
        ("export default function () {}", "default:f"),
        ("const a = 1; export default a", "default:p"),
        ('declare module "x" { export function f(): 1 }\ndeclare global { var a: 1 }', {}),
    ],
)
def test_exports_are_units(repo, code, kinds):
    repo.write("src/a.ts", code)
    words = {"t": "type", "f": "function", "p": "property"}
    expected = {name[:-2]: words[name[-1]] for name in (kinds or "").split()}
    assert repo.refer(EVERY).kinds() == expected


def test_a_reference_counts_types_by_default(repo):
    repo.write("src/a.ts", SALE)
    assert repo.refer(side("typescript")).kinds() == {"Sale": "type"}


def test_re_exports_count_under_their_exported_names_and_once(repo):
    repo.write("src/sale.ts", SALE)
    repo.write("src/more/index.ts", 'export * from "../index.js"; export const more = 1; export default 2')
    repo.write("src/types.ts", "export class K { m() {} }\nexport function value() {}")
    repo.write(
        "src/index.ts",
        """\
        export { Sale as Deal } from "./sale.js";
        export * as sales from "./sale";
        export * from "./more";
        export type * from "./types";
        export * from "a-package";
        """,
    )
    result = repo.refer({**EVERY, "files": ["src/index.ts"]})
    assert set(result.kinds()) == {
        "Deal",
        "Deal.currency",
        "Deal.prototype.price",
        "sales.create",
        "more",
        "K",
    }
    assert result.units()["src/index.ts#sales.create"]["file"] == "src/sale.ts"
    assert len(repo.refer({**EVERY, "files": ["src/index.ts", "src/sale.ts"]}).kinds()) == 6


def cite(repo, imports, target):
    repo.write("src/sale.ts", SALE + "export default function main() {}")
    repo.write(
        "src/api.ts",
        'export * as orders from "./sale.js";\nimport { Sale } from "./sale"; export { Sale as S };',
    )
    repo.write("tsconfig.base.json", '{ // aliases\n"compilerOptions": {"paths": {"@/*": ["./src/*"],}}}')
    repo.write("tsconfig.json", '{"extends": "./tsconfig.base"}')
    repo.write("test/a.ts", f"{imports}\n/** @evidence {target} Why. */\nexport function t() {{}}")
    repo.configure(entry(TESTS, side("typescript", symbol=["function", "property"])))
    return repo.check()


@pytest.mark.parametrize(
    ("imports", "target", "unit"),
    [
        ('import { create } from "../src/sale"', "{@link create}", "create"),
        ('import type { create as c } from "../src/sale.js"', "{@linkcode c}", "create"),
        ('import type * as api from "../src/api"', "{@linkplain api.orders.create the call}", "create"),
        ('import * as api from "@/api"', "{@link api.S.prototype.price}", "Sale.prototype.price"),
        ('import { S } from "../src/api"', "{@link S#price}", "Sale.prototype.price"),
        ('import { orders } from "../src/api"', "{@link\n * orders.Sale.currency }", "Sale.currency"),
        ('import run from "../src/sale"', "{@link run}", "default"),
        ('import api = require("../src/api"); import o = api.orders', "{@link o.create}", "create"),
        ("", "../src/api.ts#orders.create", "create"),
    ],
)
def test_a_link_resolves_through_imports_namespaces_and_re_exports(repo, imports, target, unit):
    result = cite(repo, imports, target)
    assert [name for name, state in result.states().items() if state == "answered"] == [f"src/sale.ts#{unit}"]
    assert set(result.rules) == {"unanswered-unit"}


@pytest.mark.parametrize(
    ("imports", "target", "words"),
    [
        ("", "{@link create}", "does not import `create`"),
        ('import { Sale } from "../src/sale"', "{@link Sale.price}", "`{@link Sale.prototype.price}`?"),
        ('import { create } from "../src/sale"', "create", "did you mean `{@link create}`?"),
        ('import * as api from "../src/api"', "{@link api.orders}", "a whole module"),
        ("", "{@link t}", "not among the exports"),
    ],
)
def test_a_link_that_does_not_resolve_says_why(repo, imports, target, words):
    result = cite(repo, imports, target)
    assert result.findings[-1] == ("test/a.ts", 2, "unknown-target") and words in result.text


def test_other_hosts_link_from_their_own_file(repo):
    repo.write("src/sale.ts", SALE)
    assert "only TypeScript can use" in repo.refer(EVERY, "{@link Sale}").text
    assert "Write `@link ../src/sale.ts#create <reason>`" in repo.refer(EVERY).text
    tags = ("@link ../src/sale.ts#Sale Why.", "@evidenceExclude ../src/sale.ts#create Not here.")
    repo.write("t/t.py", function("t", *tags))
    assert repo.check().findings == []


def test_a_re_export_from_nowhere_or_from_a_broken_file_is_a_finding(repo):
    repo.write("src/index.ts", '\nexport * from "./gone";\nexport * from "../lib/bad";')
    repo.write("lib/bad.ts", "export class {")
    assert repo.refer(EVERY).findings == [
        ("lib/bad.ts", 1, "unparsed-file"),
        ("src/index.ts", 2, "unparsed-file"),
    ]


@pytest.mark.parametrize(
    "code",
    [
        'export type * as x from "pkg";',
        "interface A<in out T, out U = 1> {}",
        'let a: import("x").Y<string>[];',
        'export { a } from "x" with { type: "json" };',
        "class A { static accessor x = 1 }",
        "interface A { abstract: string }",
        "const a = sql<A[]>`x`;",
        "interface A {\n  a: 1\n  <T>(x: T): void\n}",
        "const a = <T>b;",
        "type A = { [K in keyof readonly any[]]: 1 };",
        "type A = `a \\`b\\``;\nconst f = () =>\n  <T>(x: T) => x;",
    ],
)
def test_valid_syntax_that_the_grammar_lacks_is_read(repo, code):
    repo.write("src/a.ts", f"{code}\nexport type Ok = 1")
    assert repo.refer(side("typescript"), "../src/a.ts#Ok").findings == []


def test_tsx_is_read_and_its_text_is_no_comment(repo):
    repo.write("src/a.tsx", "export const A = () => <p>\n// @evidence a b\n</p>")
    assert repo.refer({**EVERY, "files": "src/*"}, "../src/a.tsx#A").findings == []


def test_without_the_extra_only_typescript_is_refused(repo, monkeypatch):
    """@evidence docs/rules/obligations.md#missing-parser
    The finding says what to install, and Python still works.
    """
    language.cache_clear()
    monkeypatch.setitem(sys.modules, "tree_sitter", None)
    repo.spec()
    repo.write("src/a.ts", SALE)
    repo.write("src/a.py", function("f", "@evidence docs/spec.md Why.", "@link a.ts#Sale Why."))
    repo.configure(repo.read("evidence.toml"), entry("python", EVERY), entry("typescript", side("markdown")))
    result = repo.check()
    assert set(result.rules) == {"missing-parser"} and "sphinx-evidence[obligations]" in result.text
    assert set(result.states().values()) == {"answered"}
