"""Imports between the packages of a workspace, aliases, and syntax that the grammar lacks."""

import json

import pytest

from tests.obligations.support import entry, side

PING = "sdk/src/calls.ts#ping"
INDEX = 'export * as calls from "./calls";'
MAIN = {"main": "src/index.ts"}


def check(repo, manifest=MAIN, module="@demo/sdk", index=INDEX, link="sdk.calls.ping", **options):
    reference = side("typescript", files=["sdk/src/calls.ts"], symbol="function", **options)
    repo.configure(entry(side("typescript", files=["app/*.ts"], symbol="function"), reference))
    repo.write("sdk/package.json", json.dumps({"name": "@demo/sdk", **manifest}))
    repo.write("sdk/tsconfig.json", '{"compilerOptions": {"outDir": "lib", "rootDir": "src"}}')
    repo.write("sdk/src/calls.ts", "export function ping() {}")
    repo.write("sdk/src/index.ts", index)
    for name in "ab":
        tag = f"/** @evidence {{@link {link}}} Calls it. */"
        repo.write(
            f"app/{name}.ts", f'import * as sdk from "{module}";\n{tag}\nexport function {name}() {{}}'
        )
    return repo.check()


@pytest.fixture
def workspace(repo):
    repo.write("package.json", '{"workspaces": ["*"]}')
    return repo


@pytest.mark.parametrize(
    ("file", "text", "state"),
    [
        ("package.json", '{"workspaces": ["sdk"]}', "answered"),
        ("package.json", '{"workspaces": {"packages": ["./*/"]}}', "answered"),
        ("pnpm-workspace.yaml", "packages:\n  - '**'\n", "answered"),
        ("pnpm-workspace.yaml", "packages: ['*', '!sdk']", "unknown"),
        ("pnpm-workspace.yaml", "packages: [", "unknown"),
        ("package.json", '{"workspaces": 3}', "unknown"),
    ],
)
def test_a_workspace_lists_its_packages(repo, file, text, state):
    repo.write(file, text)
    assert check(repo).states() == {PING: state}


@pytest.mark.parametrize(
    ("manifest", "module"),
    [
        ({"types": "lib/index.d.ts"}, "@demo/sdk"),
        ({"main": "./lib/index.js"}, "@demo/sdk"),
        ({"exports": "./src/index.ts", "main": "src/calls.ts"}, "@demo/sdk"),
        ({"exports": {"import": {"types": "./lib/index.d.ts"}}}, "@demo/sdk"),
        ({"exports": {".": "./src/calls.ts", "./x/*": ["./lib/*.js"]}}, "@demo/sdk/x/index"),
        ({}, "@demo/sdk/src"),
    ],
)
def test_a_manifest_leads_to_the_source(workspace, manifest, module):
    result = check(workspace, manifest, module)
    assert (result.rules, result.states()) == ([], {PING: "answered"})


@pytest.mark.parametrize("module", ["@demo/other", "@demo/sdk/src/index", "../sdk/gone"])
def test_an_unresolved_import_is_one_finding(workspace, module):
    """@evidence docs/rules/obligations.md#unresolved-import Two files import a module that is not there."""
    result = check(workspace, {"exports": "./src/index.ts"}, module, single_evidence_per_symbol=True)
    assert (result.findings, result.status) == ([("app/a.ts", 1, "unresolved-import")], 1)
    assert (result.states(), "the 2 tags" in result.text) == ({PING: "unknown"}, True)


@pytest.mark.parametrize(
    ("code", "link", "state"),
    [
        ("export const calls = all;", "sdk.calls.ping", "answered"),
        ("export const hit = all.ping as Hit;", "sdk.hit", "answered"),
        ("const inner = all; export const { ping: hit } = inner;", "sdk.hit", "answered"),
        ("export let calls = all;", "sdk.calls.ping", "missing"),
        ("export const a = b.c, b = a.d;", "sdk.a.ping", "missing"),
    ],
)
def test_a_constant_stands_for_what_it_renames(workspace, code, link, state):
    result = check(workspace, index=f'import * as all from "./calls";\n{code}', link=link)
    assert result.states() == {PING: state}


@pytest.mark.parametrize(
    ("code", "is_valid"),
    [
        ("return <p>Salt & pepper, R&D &amp; more &</p>;", True),
        ('return a && <a href="?a=1&b=2&">&&</a>;', True),
        ("for (using file of files) {}", True),
        ("let pair: [symbol: string, any?: number], call: (string) => void;", True),
        ("class A { static declare b: 1 }", True),
        ("return find<Order>?.();", True),
        ("return <p>Salt & pepper</p> &;", False),
    ],
)
def test_what_typescript_accepts_keeps_its_tags(repo, code, is_valid):
    repo.write("spec.md", "## Menu\n")
    repo.write("a.tsx", f"/** @evidence spec.md#menu Shows it. */\nexport function Menu() {{ {code} }}")
    repo.configure(
        entry(side("typescript", files=["a.tsx"]), side("markdown", files=["spec.md"], symbol="h2"))
    )
    assert repo.check().rules == ([] if is_valid else ["unparsed-file"])
