"""The base of our directives, apart so that registering them imports nothing else."""

from sphinx.util.docutils import SphinxDirective


class RawDirective(SphinxDirective):
    # With no `option_spec`, neither parser touches the options: see markup/directive.py for why.
    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True
