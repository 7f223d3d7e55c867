FIELDS = {
    "source": "https://example.org/api",
    "version": "2026-03",
    "evidence": "documentation",
    "verified": "2026-03-02",
    "purpose": "An empty page may still carry a next link.",
}


def body(prefix="", **changes):
    return "".join(
        f"{prefix}{key}: {value}\n" for key, value in (FIELDS | changes).items() if value is not None
    )


def comment(marker="#", **changes):
    return f"{marker} external-contract:\n" + body(f"{marker}   ", **changes)


def fence(**changes):
    return f"\n```external-contract\n{body(**changes)}```\n"
