"""Where GitHub and GitLab keep a file that its raw address does not give."""

from __future__ import annotations

from collections.abc import Mapping
from urllib.parse import quote, unquote, urlsplit

_GITHUB_RAW = "https://raw.githubusercontent.com/"
_GITHUB_MEDIA = "https://media.githubusercontent.com/media/"
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_MOST_PARTS_IN_REF = 4


def github_large_file(address: str, body: bytes) -> str | None:
    """The address of the file itself, when the raw host has answered with its Git LFS pointer."""
    if address.startswith(_GITHUB_RAW) and body.startswith(_LFS_POINTER):
        return _GITHUB_MEDIA + address.removeprefix(_GITHUB_RAW)
    return None


def gitlab_api_addresses(address: str, headers: Mapping[str, str]) -> list[str]:
    """For a raw address and an access token, which only the API takes.

    A branch's name may hold slashes, so there is one address for each place where it may end.
    """
    url = urlsplit(address)
    project, is_raw, rest = unquote(url.path).partition("/-/raw/")
    has_token = any(
        name.lower() in ("private-token", "job-token") or value.lower().startswith("bearer ")
        for name, value in headers.items()
    )
    if not (is_raw and has_token):
        return []
    files = f"{url.scheme}://{url.netloc}/api/v4/projects/{_encoded(project.strip('/'))}/repository/files"
    parts = rest.split("/")
    splits = [("/".join(parts[:n]), "/".join(parts[n:])) for n in range(1, len(parts))]
    return [
        f"{files}/{_encoded(path)}/raw?ref={_encoded(ref)}&lfs=true"
        for ref, path in splits[:_MOST_PARTS_IN_REF]
    ]


def _encoded(text: str) -> str:
    return quote(text, safe="")
