"""Names, values and pins in the languages that tree-sitter parses."""
# ruff: noqa: E501

import random
import re
import sys
from datetime import timedelta

import pytest

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.syntax import tree


def find(root, files, name):
    """In the first of the files."""
    for file, text in files.items():
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        (root / file).write_text(text, "utf-8")
    code = Codebase(root, lambda path: path.read_text("utf-8") if path.is_file() else None)
    return code.find(root / next(iter(files)), tuple(name.split(".")))


SECONDS = timedelta(seconds=30)
# fmt: off
VALUES = [
    ("a.js", "const A = 7 / 2, B = A * 2 + 0x10", "B", 23),
    ("a.js", "const A = -7 % 3", "A", -1),
    ("a.js", "const N = 2, A = `v${N}\\n` + 'x'", "A", "v2\nx"),
    ("a.js", "const A = Number(process.env.A ?? '30')", "A", 30),
    ("a.js", "const A = parseInt(process.env.A, 10) || 30", "A", 30),
    ("a.js", "const p = 1, A = Object.freeze({...b, 'c': {p}}); other.p = 2", "A.c.p", 1),
    ("a.cjs", "module.exports = {port: 80}; exports.b = 2", "port", 80),
    ("a.js", "class K { #p = 2; get(url, {tries = 3} = {}) {} }", "K.get.tries", 3),
    ("a.js", "const p = 1; class K { p = 2; q = p }", "K.q", 1),
    ("a.ts", "export enum E {A = 1 << 2, B = A | 1}", "E.B", 5),
    ("a.ts", "namespace N { export const A = [1, 'a'] as const }", "N.A", [1, "a"]),
    ("a.go", "package a\nconst A = -7 / 2", "A", -3),
    ("a.go", "package a\nconst A = 0.1 + 0.2", "A", 0.3),
    ("a.go", "package a\nconst (\n_ = 1 << (10 * iota)\nK\nM\n)", "M", 2**20),
    ("a.go", "package a\ntype R float64\nconst A R = 1\nconst B = A / 2", "B", 0.5),
    ("a.go", "package a\nvar A = &C{Wait: time.Duration(30) * time.Second}", "A.Wait", SECONDS),
    ("a.rs", "const A: usize = 1_0 * 010 / 3;", "A", 33),
    ("a.rs", "impl<T> S<T> { const N: u64 = 30; const A: Duration = Duration::from_secs(Self::N); }", "S.A", SECONDS),
    ("a.rs", "const N: u8 = 2; mod m { use super::*; const A: C = C { n: N as u32 }; }", "m.A.n", 2),
    ("A.java", "class A { static final long B = 1024L * 1024 * 1024 * 4; }", "A.B", 2**32),
    ("A.java", "class A { static final double B = 1 / 2; }", "A.B", 0.0),
    ("A.java", "interface A { int N = 30; Duration B = Duration.ofSeconds(N); }", "A.B", SECONDS),
    ("a.h", "#ifndef A_H\n#define A_H\n#define N (1 + 010) // n\n#define A (N * 2u)\n#endif\n", "A", 18),
    ("a.h", '#ifdef __cplusplus\nextern "C" {\n#endif\n#define A 1\n#ifdef __cplusplus\n}\n#endif\n', "A", 1),
    ("a.c", "#ifndef A\n#define A 5\n#endif\nvoid f() { EACH(a, b) int { } }", "A", 5),
    ("a.c", "const int A = 2.9;", "A", 2),
    ("a.cpp", "namespace n { class C { int a, b{2}; void f(int t = -3); }; }", "n.C.f.t", -3),
    ("a.cpp", "struct C { int a = 1, b{2}; };", "C.b", 2),
    ("a.cpp", "constexpr std::chrono::seconds A{30};", "A", SECONDS),
]
DECLINED = [
    ("a.js", "let A = 1; function f() { A++ }", "A", "may be changed"),
    ("a.js", "let A = 1; [A] = f()", "A", "may be changed"),
    ("a.js", "const A = {b: 1}; A[key] = 2", "A.b", "may be changed"),
    ("a.js", "const A = [1]; A.push(2)", "A", "may be changed"),
    ("a.js", "const A = {b: 1, ...c}", "A.b", "may replace"),
    ("a.js", "const a = 1; function f(a, b = a) {}", "f.b", "another parameter"),
    ("a.js", "const A = Number(process.env.A) ?? 3", "A", "run time"),
    ("a.js", "const A = 1 << 31", "A", "overflow"),
    ("a.js", "const A = 9 ** 9 ** 9", "A", "cannot be worked out"),
    ("a.js", "const A = B, B = A", "A", "by itself"),
    ("a.js", "const A = " + "(" * 5000 + "1" + ")" * 5000 + " + 1", "A", "too deeply"),
    ("a.ts", "const A = 1; const B = ;", "B", "does not parse"),
    ("a.go", "package a\nvar A = 1\nfunc f() { flag.IntVar(&A) }", "A", "may be changed"),
    ("a.go", "package a\nconst N int = 7\nconst A = N / 2.0", "A", "rounded"),
    ("a.rs", "#[cfg(unix)]\nconst A: u8 = 1;", "A", "cfg"),
    ("a.rs", "const A: u8 = (255 << 4) >> 4;", "A", "overflow"),
    ("a.rs", "const A: u8 = 300 as u8;", "A", "overflow"),
    ("A.java", "class A { static final long B = 1024 * 1024 * 1024 * 4; }", "A.B", "overflow"),
    ("A.java", "class A { int b = 1; A(int b) { this.b = b; } }", "A.b", "may be changed"),
    ("a.c", "#ifdef X\n#define A 1\n#endif\n", "A", "#if"),
    ("a.c", "#define A 1\n#undef A\n", "A", "undefined"),
    ("a.c", "#define N 1 + 2\n#define A (N * 2)\n", "A", "no brackets"),
    ("a.c", "const unsigned A = -1;", "A", "overflow"),
    ("a.c", "const small_t A = 300;", "A", "small_t"),
    ("a.c", "const int A = 1 +;", "A", "not parse"),
]
IMPORTS = [
    {"i.ts": "export * from './b'; export * from './c'", "b.ts": "type T = <;", "c.ts": "export const A = 4"},
    {"a.ts": "import {B as N} from './b.js'; const A = N", "b.ts": "export * from './c'",
     "c/index.ts": "const B = 1, C = 4; export {C as B}"},
    {"a.js": "const {A} = require('./b')", "b.js": "const A = 4; module.exports = {A}"},
    {"a.go": "package a\nconst A = N", "b.go": "package a\nconst N = 4"},
    {"src/a.rs": "use crate::b::{c::N};\nconst A: u8 = N;", "src/b/c.rs": "pub const N: u8 = super::M;",
     "src/b.rs": "const M: u8 = 4;"},
    {"p/C.java": "package p; import static q.D.A; class C {}",
     "q/D.java": "package q; class D { static final int A = E.N; }",
     "q/E.java": "package q; class E { static final int N = 4; }"},
    {"a.c": '#include "b.h"\nconst int A = N;', "b.h": '#include "a.c"\n#define N 4\n'},
]
BODIES = {  # each has a space between its tokens
    "a.ts": ("const N = 3 ; function f ( a : number ) { «if ( a > N && ! b ) { return ( a + 1 ) * g ( 'x' , [ 2 ] ) ; }» }", "f"),
    "a.go": ('package a ; const N = 3 ; func f ( a int ) int { «if a > N { return ( a + 1 ) * g ( "x" , 2 ) }» }', "f"),
    "a.rs": ('const N : u8 = 3 ; fn f ( a : u8 ) { «if a > N { return ( a + 1 ) * g ! ( "x" , 2 ) ; }» }', "f"),
    "A.java": ('class A { final int N = 3 ; int f ( ) { «if ( a > N ) return ( a + 1 ) * g ( "x" , 2 ) ;» } }', "A.f"),
    "a.c": ('const int N = 3 ; int f ( int a ) { «if ( a > N ) return ( a + 1 ) * g ( "x" , 2 ) ;» }', "f"),
    "a.cpp": ('const int N = 3 ; int C :: f ( ) { «if ( a > N ) return ( a + 1 ) * n :: g ( "x" , 2 ) ;» }', "C.f"),
}
FIRST_PINS = {
    "a.ts": "f1adcf4c",
    "a.go": "962c95a0",
    "a.rs": "b923cd7f",
    "A.java": "ec70a158",
    "a.c": "b5e42241",
    "a.cpp": "83310186",
}
GOLDEN = {
    "a.ts": "8af09ef1v2",
    "a.go": "146c7f91v2",
    "a.rs": "748bcb7cv2",
    "A.java": "84f40021v2",
    "a.c": "eacbdd11v2",
    "a.cpp": "9280aa24v2",
}
# fmt: on


@pytest.mark.parametrize(("file", "text", "name", "expected"), VALUES)
def test_a_value_has_its_languages_meaning(tmp_path, file, text, name, expected):
    data = find(tmp_path, {file: text}, name).value().data
    assert (data, type(data)) == (expected, type(expected))


@pytest.mark.parametrize(("file", "text", "name", "cause"), DECLINED, ids=lambda text: text[:30])
def test_what_is_not_sure_is_declined(tmp_path, file, text, name, cause):
    with pytest.raises(Unknown, match=cause):
        find(tmp_path, {file: text}, name).value()


@pytest.mark.parametrize("files", IMPORTS, ids=lambda files: next(iter(files)))
def test_imports_are_followed(tmp_path, files):
    assert find(tmp_path, files, "A").value().data == 4


def test_a_loop_of_imports_ends(tmp_path):
    with pytest.raises(Unknown):
        find(tmp_path, {"a.js": "export {A} from './b'", "b.js": "export * from './a'"}, "A")


def test_a_go_pin_covers_each_platforms_constant(tmp_path):
    files = {"a.go": "package a\nfunc f() { _ = N }", "b.go": "package a\nconst N = 1"}
    pins = {find(tmp_path, {**files, "c.go": f"package a\nconst N = {n}"}, "f").pin for n in (2, 3)}
    assert len(pins) == 2


def test_a_missing_grammar_names_the_extra(tmp_path, monkeypatch):
    tree.language.cache_clear()
    monkeypatch.setitem(sys.modules, "tree_sitter_go", None)
    with pytest.raises(Unknown) as caught:
        find(tmp_path, {"a.go": "package a"}, "A")
    assert "`code` extra" in caught.value.fix


def pin(root, file, text, name):
    return find(root, {file: re.sub("[«»]", "", text)}, name).pin


@pytest.mark.parametrize("file", BODIES)
def test_a_pin_is_a_stored_format_that_ignores_layout_and_its_own_name(tmp_path, file):
    text, name = BODIES[file]
    relaid = text.replace("«", "/* why */\n").replace("a + 1", "(a) + 1").replace(" f ", " h ")
    assert find(tmp_path, {file: re.sub("[«»]", "", text)}, name).first_pin == FIRST_PINS[file]
    assert pin(tmp_path, file, text, name) == GOLDEN[file]
    assert pin(tmp_path, file, relaid, name.replace("f", "h")) == GOLDEN[file]
    assert pin(tmp_path, file, text.replace("= 3", "= 4"), name) != GOLDEN[file]
    assert pin(tmp_path, file, text.replace("( a + 1 )", "a + 1"), name) != GOLDEN[file]


@pytest.mark.parametrize("file", BODIES)
def test_changing_any_token_changes_the_pin(tmp_path, file):
    text, name = BODIES[file]
    before, body, after = re.split("[«»]", text)
    tokens, chance, compared = body.split(), random.Random(1), 0
    for index, token in enumerate(tokens):
        others = sorted({*tokens, "z", "9", "-", "<", "||", '"y"'} - {token})
        for other in chance.sample(others, 12):
            edited = " ".join([*tokens[:index], other, *tokens[index + 1 :]])
            try:
                assert pin(tmp_path, file, before + edited + after, name) != GOLDEN[file], edited
                compared += 1
            except Unknown:  # it no longer parses, which warns too
                pass
    assert compared > 20


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("g(x => ({'a': \"it's\", b: 1.50,}));", "g((x) => ({a: 'it\\'s', 'b': 1.5}))", True),
        ("a && (b && new C)", "a && b && new C()", True),
        ("return a", "return\na", False),
        ("(a?.b).c", "a?.b.c", False),
        ("[a,,]", "[a,]", False),
        ("`a ${b}`", "`a  ${b}`", False),
        ("`${a} ${b}`", "`${a}${b}`", False),
        ("a - (b - c)", "a - b - c", False),
        ("for (;a;) {}", "for (a;;) {}", False),
    ],
)
def test_what_counts_in_javascript(tmp_path, one, other, is_same):
    first, second = (pin(tmp_path, "a.js", f"function f() {{ {body} }}", "f") for body in (one, other))
    assert (first == second) == is_same
