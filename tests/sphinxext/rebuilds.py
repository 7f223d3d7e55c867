"""Comparing a rebuild with a build from nothing."""

import zlib

import sphinx


def inventory(built, pages_may_go):
    whole = (built.out / "objects.inv").read_bytes()
    if sphinx.version_info >= (8, 2) or not pages_may_go:
        return whole
    # If a deleted page is the only change, Sphinx 8.1 itself leaves it in the list of pages.
    *header, packed = whole.split(b"\n", 4)
    return header + [line for line in zlib.decompress(packed).splitlines() if b" std:doc " not in line]


def same_as_clean(site, *, jobs=1, pages_may_go=False, **options):
    rebuilt, clean = site.build(jobs=jobs, **options), site.build(clean=True, **options)
    assert (rebuilt.status, rebuilt.log) == (clean.status, clean.log)
    for file in (*clean.out.rglob("*.html"), *clean.out.glob("evidence*")):
        name = file.relative_to(clean.out)
        assert (rebuilt.out / name).read_bytes() == file.read_bytes(), name
    assert inventory(rebuilt, pages_may_go) == inventory(clean, pages_may_go)
    return rebuilt
