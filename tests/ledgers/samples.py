FIRST = "The API allows over 90 requests a minute."
FINAL = "As of March 2026 the API allows 100 requests a minute."


def source(**changes):
    dates = {"published": "2026-03-01", "accessed": "2026-03-02"}
    return {"kind": "primary", "url": "https://example.org/limits", **dates, **changes}


def row(**changes):
    return {
        "id": "C1",
        "claim": FIRST,
        "category": "api",
        "time_sensitive": True,
        "source": source(),
        "confidence": "high",
        "disposition": "narrowed",
        "final_wording": FINAL,
        "gap": "The page gives 100.",
        **changes,
    }


def ledger(*rows, decision="activate"):
    return {"artifact": "a.md", "activation": {"decision": decision, "reason": "Why."}, "claims": list(rows)}
