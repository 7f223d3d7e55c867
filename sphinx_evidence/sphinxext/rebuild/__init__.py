"""What is kept between builds, so that a rebuild costs about as much as the edit. In the order of a build:

``read_pages``     says which pages Sphinx must read again; ``setup_state`` says when all must be
``record``         a page as it was read
``build``          compares the last ``Outcome`` (see ``kept``) with the work tree, to find changed pages
``update``         analyses those pages, and the pages that ``page_graph`` says they can affect
``survey``         turns that analysis into each page's new entry; ``views_state`` is what its digests cover
``written_pages``  says which pages Sphinx must write again
"""
