import uuid

import jinja2
import pytest

from tests.site import Site

pytest.register_assert_rewrite("tests.sphinxext.rebuilds")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    # Not `mktemp`, which lists every earlier folder to number the next.
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid.uuid4().hex
    folder.mkdir(parents=True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))


@pytest.fixture(autouse=True, scope="session")
def _templates_compiled_once():
    """Each build compiles its theme again, which is half the time of a small one."""
    compile_template, compiled = jinja2.Environment.compile, {}

    def compile_once(environment, source, name=None, *args, **options):
        if not isinstance(source, str):
            return compile_template(environment, source, name, *args, **options)
        escapes = environment.autoescape
        settings = [each for each in vars(environment).items() if isinstance(each[1], str | int | None)]
        kind = (
            type(environment),
            list(environment.extensions),
            escapes(name) if callable(escapes) else escapes,
        )
        key = source, repr((name, args, options, kind, settings))
        if key not in compiled:
            compiled[key] = compile_template(environment, source, name, *args, **options)
        return compiled[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jinja2.Environment, "compile", compile_once)
        yield


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)
