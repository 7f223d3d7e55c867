"""The address of a commit's or a file's web page, from the address of a remote."""

from __future__ import annotations

import re
from pathlib import Path

from sphinx_evidence.core.git import GitError, Repository

_URL = re.compile(
    r"(?P<scheme>https?|ssh|git|git\+ssh)://(?:[^/]*@)?(?P<host>[\w.-]+)(?P<port>:\d+)?/(?P<path>[^?#]*).*",
    re.IGNORECASE,
)
_SCP = re.compile(r"(?:[^/]*@)?(?P<host>[\w.-]+):(?P<path>.*)")
_PROJECT = re.compile(r"[\w.~-]+(?:/[\w.~-]+)+", re.ASCII)
_COMMIT_PAGES = {
    "github": "commit",
    "gitlab": "-/commit",
    "codeberg": "commit",
    "gitea": "commit",
    "forgejo": "commit",
}
_SSH_HOSTS = re.compile(
    r"(?:(?:alt)?ssh\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)(?:[-_][\w-]+)?"
)
"""The public hosts with their port 443 names, and the aliases that people give them for a second key."""


def commit_url(remote: str) -> str | None:
    """An address with ``{commit}`` in it, built from the host and path alone so that no secret gets in."""
    match = _URL.fullmatch(remote.strip()) or (None if "://" in remote else _SCP.fullmatch(remote.strip()))
    if match is None:
        return None
    host, path = match["host"].lower(), match["path"].strip("/").removesuffix(".git")
    if public := _SSH_HOSTS.fullmatch(host):
        host = public[1]
    pages = (_COMMIT_PAGES.get(word) for word in re.split(r"[.-]", host))
    page = "commits" if host == "bitbucket.org" else next(filter(None, pages), None)
    if page is None or "." not in host or not _PROJECT.fullmatch(path):
        return None
    scheme = match.groupdict().get("scheme", "").lower()
    site = f"{scheme}://{host}{match['port'] or ''}" if scheme.startswith("http") else f"https://{host}"
    return f"{site}/{path}/{page}/{{commit}}"


def site_of(commit_page: str) -> str:
    """Return the web address of a repository, given that of its commits."""
    return re.sub(r"(?:/-)?/commits?/\{commit\}$", "", commit_page)


def project_url(folder: Path) -> str | None:
    """The web address of the repository that holds ``folder``."""
    try:
        remote = Repository.around(folder).text("remote", "get-url", "origin", may_fail=True)
    except GitError:
        return None
    return site_of(commit_url(remote) or "") or None


def file_url(commit_page: str, commit: str) -> str:
    """Return the address under which a commit's files are shown. Empty if it is not known."""
    if not commit_page or "bitbucket" in (host := commit_page.split("/")[2]):  # its line anchors differ
        return ""
    blob = "blob" if "github" in host else "-/blob" if "gitlab" in host else "src/commit"
    return f"{site_of(commit_page)}/{blob}/{commit}/"
