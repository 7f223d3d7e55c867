"""Every directive by name. Its code is imported when a page first uses it, which most rebuilds never do."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from typing import Any, ClassVar, cast

from docutils.parsers.rst import Directive
from sphinx.util.docutils import SphinxDirective

from sphinx_evidence.sphinxext.features.registry import FEATURES

_CORE = {
    "claim": "claim_directives.ClaimDirective",
    "claim-source": "claim_directives.ClaimSourceDirective",
    "evidence-map": "map_directive.MapDirective",
    "claim-table": "view_directives.ClaimTable",
    "claim-graph": "view_directives.ClaimGraph",
    "decision-log": "view_directives.DecisionLog",
    "evidence-trail": "view_directives.Trail",
    "evidence-summary": "view_directives.Summary",
}
_OF_FEATURES = {name: feature for feature in FEATURES for name in feature.directives}


class Unparsed(SphinxDirective):
    # With no `option_spec`, neither parser touches the options: see claims/block.py for why.
    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True


def directive_class(name: str) -> type[Directive]:
    if name in _OF_FEATURES:
        return _OF_FEATURES[name].load().directives[name]
    module, _, title = _CORE[name].partition(".")
    found: type[Directive] = getattr(importlib.import_module(f"{__package__}.{module}"), title)
    return found


class _StandInType(type):
    stands_for: str

    @property
    def known(cls) -> Sequence[str]:
        """The directive's options, for the manual."""
        return getattr(directive_class(cls.stands_for), "known", ())


class _StandIn(Unparsed, metaclass=_StandInType):
    stands_for: ClassVar[str]

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return directive_class(cls.stands_for)(*args, **kwargs)


DIRECTIVES: dict[str, type[Directive]] = {
    name: cast(type[Directive], _StandInType(name, (_StandIn,), {"stands_for": name}))
    for name in (*_CORE, *_OF_FEATURES)
}
