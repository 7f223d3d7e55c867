"""The Sphinx side: directives, roles, the domain, build hooks and writers. Only this layer imports Sphinx."""
