import pytest

from sphinx_evidence.history.remote import commit_url


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        ("https://github.com/acme/docs.git", "https://github.com/acme/docs/commit"),
        ("https://token:p@ss@GitHub.com/acme/docs/?token=x", "https://github.com/acme/docs/commit"),
        ("git@github.com:acme/docs.git", "https://github.com/acme/docs/commit"),
        ("git@github.com-work:acme/docs.git", "https://github.com/acme/docs/commit"),
        ("ssh://git@ssh.github.com:443/acme/docs.git", "https://github.com/acme/docs/commit"),
        ("git@gitlab.com:acme/team/docs.git", "https://gitlab.com/acme/team/docs/-/commit"),
        ("https://ci:token@gitlab.example.org:8443/a/b.git", "https://gitlab.example.org:8443/a/b/-/commit"),
        ("ssh://git@gitlab.example.org:2222/a/b.git", "https://gitlab.example.org/a/b/-/commit"),
        ("https://me@bitbucket.org/acme/docs.git", "https://bitbucket.org/acme/docs/commits"),
        ("ssh://git@codeberg.org/acme/docs", "https://codeberg.org/acme/docs/commit"),
    ],
)
def test_known_forges(remote, expected):
    assert commit_url(remote) == expected + "/{commit}"


@pytest.mark.parametrize(
    "remote",
    [
        "",
        "/srv/git/docs.git",
        "../docs",
        "file:///srv/github.com/a/b",
        r"C:\github\docs",
        "https://code.example.org/a/b.git",
        "https://user:pass/word@github.com/a/b.git",
        "https://github.com/secret/word@github.com/a/b.git",
        "https://github.com/only-an-owner",
        "github:acme/docs",
    ],
)
def test_no_link_is_guessed(remote):
    assert commit_url(remote) is None
