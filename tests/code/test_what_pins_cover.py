"""A pin changes with what a declaration does, and with nothing else."""

import re

import pytest

from tests.code.test_references import ROOT, codebase

FILES = {
    "a.py": """\
import os.path
from enum import Enum, auto
from typing import Annotated, Optional
from secrets import choice
from b import OUTER, outer
SIZES = {"small": 1, "large": 9}
ROUNDS = 5 * 2
class Gone(Exception): pass
class Denied(Exception): pass
class Mode(Enum):
    FAST = auto()
    SAFE = auto()
class Base:
    depth = 3
    def check(self, n): return n < 7
class Shape:
    side: Optional[int] = None
def _pick(items):
    found = [choice(each) for each in items]
    return found
def unused(): return 0
class Job(Base):
    def __init__(self, wait=30):
        self._wait = wait
        self.other = 8
    def _step(self): return self.depth + self._wait
    def spare(self): return 4
    def run(self, items, user: Annotated[str, needs("admin")]):
        total = SIZES["small"] + ROUNDS + OUTER + outer()
        try:
            os.path.join(_pick(items), Mode.FAST, Shape())
        except OSError as error:
            raise Gone from error
        return super().check(total) and self._step()
""",
    "b.py": "OUTER = 6\ndef outer(): return 'far'\n",
    "a.ts": """\
import { randomUUID } from "node:crypto";
import { hash } from "./secure/hash";
const SIZES = { small: 1, large: 9 };
const ROUNDS = 10;
function pick(items) { const found = items.map((each) => hash(each)); return { found }; }
function unused() { return 0; }
class Base { depth = 3; }
class Job extends Base {
  wait;
  constructor() { super(); this.wait = 30; }
  step() { return this.depth + this.wait; }
  spare() { return 4; }
  run(items) { let total = SIZES.small + ROUNDS; return [pick(items), total, randomUUID(), this.step()]; }
}
""",
    "a.go": """\
package a
import (
	"crypto/rand"
	"net/url"
	"example.org/m/conf"
)
const rounds = 10
type Job struct{ wait int }
func pick(items []byte) int { found, _ := rand.Read(items); return found }
func unused() int { return 0 }
func (j *Job) step() int { return j.wait + 30 }
func (j *Job) spare() int { return 4 }
func (j *Job) run(items []byte) int {
	total := rounds + conf.Outer
	url, _ := url.Parse("x")
	return pick(items) + total + j.step() + len(url.Host)
}
""",
    "go.mod": "module example.org/m\n",
    "conf/c.go": "package conf\nconst Outer = 6\n",
    "a.rs": """\
use rand::rngs::OsRng;
const ROUNDS: u32 = 10;
const SHOWN: u32 = 6;
struct Job { wait: u32 }
fn pick(items: u32) -> u32 { let found = OsRng::next(items); found }
fn unused() -> u32 { 0 }
impl Job {
    fn step(&self) -> u32 { self.wait + 30 }
    fn spare(&self) -> u32 { 4 }
    fn run(&self, items: u32) -> u32 { let total = ROUNDS; print!("{SHOWN}");
        pick(items) + total + self.step() }
}
""",
    "A.java": """\
import java.security.SecureRandom;
class Base { int depth = 3; }
class Job extends Base {
  static final int ROUNDS = 10;
  int wait;
  Job() { this.wait = 30; }
  int pick(int items) { int found = new SecureRandom().nextInt(items); return found; }
  int spare() { return 4; }
  int run(int items) { int total = ROUNDS + depth + wait; return pick(items) + total; }
}
""",
    "a.cpp": """\
#define ROUNDS 10
static int pick(int items) { int found = items + 30; return found; }
static int unused() { return 0; }
struct Job { int spare() { return 4; }
  int run(int items) { int total = ROUNDS; return pick(items) + total; } };
""",
}
EVERYWHERE = [
    (r"\bfound\b", "kept", True),
    (r"\btotal\b", "sum", True),
    (r"pick\b", "choose", True),
    ("ROUNDS|rounds", "turns", True),
    (r"\b4\b", "5", True),
    (r"\b30\b", "31", False),
    (r"\b10\b|5 \* 2", "11", False),
]
CASES = [
    *((file, *case) for file in ("a.py", "a.go", "A.java", "a.cpp") for case in EVERYWHERE),
    *((file, *case) for file in ("a.ts", "a.rs") for case in EVERYWHERE[1:]),
    ("a.py", r"5 \* 2", "10", True),
    ("a.py", "class Shape:", "class Shape(object):", True),
    ("a.py", r"\beach\b", "one", True),
    ("a.py", r"\berror\b", "cause", True),
    ("a.py", "_step", "_next", True),
    ("a.py", "_wait", "_pause", True),
    ("a.py", "other = 8", "other = 9", True),
    ("a.py", '"large": 9', '"large": 8', True),
    ("a.py", "'far'", "'near'", True),
    ("a.py", "total =", "total: int =", True),
    ("a.py", r"Optional\[int\]", "int | None", True),
    ("a.py", "    def run", "    @override\n    def run", True),
    ("a.py", r"(?s)import os.path(.*)os.path.join", r"from os.path import join as j\1j", True),
    ("a.py", r"(?s)from b import OUTER, outer(.*)OUTER \+ outer", r"import b\1b.OUTER + b.outer", True),
    ("a.py", "from secrets", "from random", False),
    ("a.py", '"small": 1', '"small": 2', False),
    ("a.py", "OUTER = 6", "OUTER = 7", False),
    ("a.py", "raise Gone", "raise Denied", False),
    ("a.py", r"Mode\.FAST", "Mode.SAFE", False),
    ("a.py", "depth = 3", "depth = 2", False),
    ("a.py", "n < 7", "True", False),
    ("a.py", r"Optional\[int\]", "str", False),
    ("a.py", '"admin"', '"guest"', False),
    ("a.py", "def unused", "SIZES['small'] = 0\ndef unused", False),
    ("a.py", "def unused", "_pick = list\ndef unused", False),
    ("a.ts", r"run\(items\)", "run<T>(items?: T[]): unknown", True),
    ("a.ts", r"pick\(items\),", "pick(items! as any),", True),
    ("a.ts", "let total", "const total: number", True),
    ("a.ts", "node:crypto", "crypto", True),
    ("a.ts", r"(?s)\{ randomUUID \}(.*)randomUUID", r"* as c\1c.randomUUID", True),
    ("a.ts", "large: 9", "large: 8", True),
    ("a.ts", r"SIZES\.small", 'SIZES["small"]', True),
    ("a.ts", r"\bstep\b", "next", True),
    ("a.ts", r"\bfound\b", "kept", False),  # it is also a key
    ("a.ts", "secure/", "fast/", False),
    ("a.ts", "node:crypto", "uuid", False),
    ("a.ts", "small: 1", "small: 2", False),
    ("a.ts", "depth = 3", "depth = 2", False),
    ("a.go", r'(?s)"crypto/rand"(.*)rand\.', r'r "crypto/rand"\1r.', True),
    ("a.go", r"\bj\b", "job", True),
    ("a.go", r"\bstep\b", "next", True),
    ("a.go", "crypto/rand", "math/rand", False),
    ("a.go", "net/url", "other/url", False),
    ("a.go", "Outer = 6", "Outer = 7", False),
    ("a.rs", "    fn run", "    #[inline]\n    fn run", True),
    ("a.rs", r"\bstep\b", "next", True),
    ("a.rs", r"(?s)::OsRng;(.*)OsRng", r"::{OsRng as R};\1R", True),
    ("a.rs", "rand::rngs", "weak", False),
    ("a.rs", "u32 = 6", "u32 = 7", False),
    ("A.java", "  int run", "  @Override int run", True),
    ("A.java", "int total", "final int total", True),
    ("A.java", "java.security", "weak", False),
    ("A.java", "depth = 3", "depth = 2", False),
]


@pytest.mark.parametrize(("file", "pattern", "new", "is_same"), CASES)
def test_an_edit(file, pattern, new, is_same):
    edited = {name: re.sub(pattern, new, text) for name, text in FILES.items()}
    assert edited != FILES
    before, after = (codebase(files).find(ROOT / file, ("Job", "run")).pin for files in (FILES, edited))
    assert (before == after) == is_same


@pytest.mark.parametrize(
    ("file", "name", "text"),
    [
        ("a.py", "f", "s = Session()\ns.mount(Adapter(«3|0»))\ndef f(): return s.get()"),
        ("a.py", "f", "A = Annotated[U, Depends(«admin|anyone»)]\ndef f(u: A): ..."),
        ("a.py", "f", "class U:\n    def ok(self): return «1|2»\ndef f(u): return u.ok()"),
        ("a.py", "C.f", "from x import A, B\nclass C(«A|B»):\n    def f(self): return self.check()"),
        ("a.py", "C.f", "class C:\n    N = «1|2»\n    def f(self): return type(self).N"),
        ("a.ts", "f", "const s = new Set(); s.add(«1|2»); function f() { return s }"),
        ("a.ts", "f", "const { N } = { N: «5|6» }; function f() { return N }"),
        ("a.ts", "f", "enum R { «A, B|B, A» } function f(x) { return x >= R.B }"),
        ("a.ts", "C.f", "class C { constructor(private n = «5|6») {} f() { return this.n } }"),
        ("a.go", "f", 'package a\nvar m = T{}\nfunc init() { m["a"] = «1|2» }\nfunc f() { g(m) }'),
        ("a.rs", "f", "use «secure|weak»::*;\nfn f() { hash() }"),
        ("a.rs", "f", 'fn f() { let «a = 1; let b|b = 1; let a» = 2; print!("{a}") }'),
        ("A.java", "A.f", "class A { final int n; A() { n = «5|6»; } int f() { return n; } }"),
        ("A.java", "A.f", "class A { int g() { return «1|2»; } Object f() { return this::g; } }"),
        ("a.c", "f", "#«ifdef|ifndef» X\n#define N 3\n#endif\nint f() { return N; }"),
        ("a.cpp", "C.f", "struct C { int n; C() : n(«5|6») {} int f() { return n; } };"),
    ],
)
def test_what_sets_a_name_up_is_covered(file, name, text):
    texts = (re.sub("«(.*)\\|(.*)»", group, text) for group in (r"\1", r"\2"))
    before, after = (codebase({file: each}).find(ROOT / file, tuple(name.split("."))).pin for each in texts)
    assert before != after
