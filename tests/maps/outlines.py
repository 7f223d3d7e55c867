"""An outline in either markup, and the files that it cites."""

import re
from textwrap import dedent, indent

from tests.site import claim

CODE = 'TTL_SECONDS = 60\nSIZE = 500\nNAME = "front page"\n\n\ndef evict():\n    return SIZE\n'
TESTS = "def test_evicts():\n    assert True\n"
CACHE = """\
**Keep the cache.** Yes, while it fits in memory.

- supports: **Fast.** Pages come from memory. Speed is why we want it.
  - supports: **Lives.** An entry lives for <60 seconds|cache.py#TTL_SECONDS>. Most visits fall within that.
- contradicts: It holds only <500 entries|/cache.py#SIZE>. A sale would need more.
- qualifies: @one-host@ Each host would have its own copy.
- missing: Nobody has measured it at peak load. It must fit on our servers.
"""
FIRST = {"md": 7, "rst": 8}
"""The line on which the body starts."""


def outline(body=CACHE, suffix="md", options=":name: cache\n:question: Should we keep the cache?"):
    """In the body, `<words|address>` is evidence and `@id@` a claim."""
    role = "{%s}`" if suffix == "md" else ":%s:`"
    body = re.sub(r"<([^<>|]*)\|([^<>]*)>", lambda m: role % "evidence" + f"{m[1]} <{m[2]}>`".lstrip(), body)
    body = re.sub(r"@([\w#:-]+(?:@[0-9a-f]{8})?)@", lambda m: role % "claim" + f"{m[1]}`", body)
    text = f"{options}\n\n{body}"
    if suffix == "md":
        return f"\n```{{evidence-map}}\n{text.rstrip()}\n```\n"
    return "\n.. evidence-map::\n" + indent(text.rstrip(), "   ") + "\n"


def with_outline(site, body=CACHE, suffix="md", *after, **options):
    site.write("cache.py", CODE)
    site.write("test_cache.py", TESTS)
    site.page("hosts", claim("We run on one host.", id="one-host"))
    title = "# Page a\n" if suffix == "md" else "Page a\n======\n"
    site.write(f"a.{suffix}", "".join([title, outline(dedent(body), suffix, **options), *after]).encode())
    return site


def dispute(site):
    site.page("later", claim("We run on two hosts.", id="two-hosts", contradicts="one-host"))


def nodes_of(built):
    return {node["id"]: node for node in built.data["maps"][0]["nodes"]}


def at_risk(built):
    """The names of all claims and nodes that are."""
    nodes = ({**n, "id": f"{m['name']}#{n['id']}"} for m in built.data["maps"] for n in m.get("nodes", ()))
    return {each["id"] for each in (*built.data["claims"], *nodes) if "at-risk" in each["flags"]}
