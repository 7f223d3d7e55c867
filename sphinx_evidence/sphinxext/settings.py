"""The ``evidence_*`` values of ``conf.py``, and what else a build takes from Sphinx's configuration."""

from __future__ import annotations

import contextlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx.application import Sphinx

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.config_file import known_settings, load_config
from sphinx_evidence.core.findings import Finding

if TYPE_CHECKING:
    from sphinx_evidence.claims.page import Condition

_PREFIX = "evidence_"


def register(app: Sphinx) -> None:
    for name in known_settings():
        # None of them changes how a page is read, and page digests decide what to write again.
        app.add_config_value(_PREFIX + name, None, "")


def project_config(app: Sphinx) -> tuple[Config, list[Finding]]:
    given = {name: app.config[name] for name in (_PREFIX + name for name in known_settings())}
    # Sphinx ignores unknown names, which would hide a misspelt setting.
    given |= {
        k: v for k, v in app.config._raw_config.items() if k.startswith(_PREFIX) and k not in app.config
    }
    overrides = {k: _typed(k.removeprefix(_PREFIX), v) for k, v in given.items() if v is not None}
    return load_config(Path(app.srcdir), overrides, Path(app.confdir) / "conf.py")


def _typed(name: str, value: Any) -> Any:
    """``sphinx-build -D`` gives every value as text."""
    declared = known_settings().get(name)
    kind = declared.metadata["schema"].get("type") if declared else None
    if isinstance(value, str) and kind == "array":
        return value.split(",")
    if isinstance(value, str) and kind == "boolean":
        return {"1": True, "true": True, "0": False, "false": False}.get(value.lower(), value)
    if isinstance(value, str) and kind in ("integer", "number"):
        with contextlib.suppress(ValueError):
            return json.loads(value)
    return value


def holds(app: Sphinx, condition: Condition) -> bool:
    """Decide ``only`` and ``ifconfig`` as Sphinx will. It reports a bad expression itself."""
    directive, expression = condition
    try:
        if directive == "only":
            return app.tags.eval_condition(expression)
        names = {value.name: value.value for value in app.config} | vars(app.config)
        return bool(eval(expression, names | {"builder": app.builder.name}))
    except Exception:
        return directive == "only"


def is_external(app: Sphinx, cited: tuple[str, bool]) -> bool:
    """Whether intersphinx knows the target, by its plain name or as ``site:name``."""
    target, is_map = cited
    site, _, name = target.partition(":")
    inventories = (
        (getattr(app.env, "intersphinx_inventory", {}), target),
        (getattr(app.env, "intersphinx_named_inventory", {}).get(site, {}), name),
    )
    kinds = ("map",) if is_map else ("claim", "node", "component")
    return any(
        key in inventory.get(f"evidence:{kind}", ()) for inventory, key in inventories for kind in kinds
    )
