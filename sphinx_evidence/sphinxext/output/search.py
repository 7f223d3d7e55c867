"""Taking words that no page has any more out of the site's search index."""

from __future__ import annotations

from sphinx.application import Sphinx


# external-contract:
#   source: https://github.com/sphinx-doc/sphinx/blob/master/sphinx/search/__init__.py
#   version: Sphinx 9.0
#   evidence: empirical
#   verified: 2026-12-31
#   purpose: A rebuild keeps each word of the last index, with an empty set of pages if no page has it now.
#   reverify: tests/history/test_whole_story.py::test_a_withheld_text_is_in_no_file_that_the_build_leaves
def drop_unused_words(app: Sphinx) -> list[object]:
    """A text that is now withheld, or code that is no longer shown, would otherwise stay in the index.

    Returns no pages. It listens to ``html-collect-pages``, the last event before the index is written.
    """
    indexer = getattr(app.builder, "indexer", None)
    for name in ("_mapping", "_title_mapping"):
        pages_by_word = getattr(indexer, name, {})
        for word in [word for word, pages in pages_by_word.items() if not pages]:
            del pages_by_word[word]
    return []
