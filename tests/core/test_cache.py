from sphinx_evidence.core import cache
from sphinx_evidence.core.cache import Cache


def test_a_value_is_kept_only_for_its_context_key_and_code(tmp_path, monkeypatch):
    Cache(tmp_path, "context").save("name", [1], "key")
    assert Cache(tmp_path, "context").load("name", "key") == [1]
    assert Cache(tmp_path, "context").load("name", "new") is None
    assert Cache(tmp_path, "another").load("name", "key") is None
    monkeypatch.setattr(cache, "code_digest", lambda: "upgraded")
    assert Cache(tmp_path, "context").load("name", "key") is None


def test_the_code_s_digest_follows_the_content_of_any_module(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "core/cache.py"))
    module = tmp_path / "features/audit/patterns.py"
    module.parent.mkdir(parents=True)
    digests = []
    for text in ("LIMIT = 1", "LIMIT = 2", "LIMIT = 1"):
        module.write_text(text)
        digests.append(cache.code_digest.__wrapped__())
    assert digests[0] == digests[2] != digests[1]
