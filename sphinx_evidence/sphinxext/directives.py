"""Every directive by name. Its code is imported when a page first uses it, which most rebuilds never do."""

from __future__ import annotations

import pkgutil
from typing import Any

from docutils.parsers.rst import Directive

from sphinx_evidence.core.features import features
from sphinx_evidence.render.views import VIEWS
from sphinx_evidence.sphinxext.raw_directive import RawDirective

_CORE = {
    "claim": f"{__package__}.claim_directives:ClaimDirective",
    "claim-source": f"{__package__}.claim_directives:ClaimSourceDirective",
    "evidence-map": f"{__package__}.map_directive:MapDirective",
}
_OF_FEATURES = {
    name: f"{feature.package}.{code}" for feature in features() for name, code in feature.directives.items()
}


def directive_class(name: str) -> Any:
    if name in VIEWS:
        from sphinx_evidence.sphinxext.view_directives import view_directive

        return view_directive(name)
    return pkgutil.resolve_name(_CORE.get(name) or _OF_FEATURES[name])


def _lazy(name: str) -> type[Directive]:
    class Lazy(RawDirective):
        def __new__(cls, *args: Any, **kwargs: Any) -> Any:
            return directive_class(name)(*args, **kwargs)

    return Lazy


DIRECTIVES = {name: _lazy(name) for name in (*_CORE, *VIEWS, *_OF_FEATURES)}
