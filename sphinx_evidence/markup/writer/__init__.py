"""The one writer. Every command that edits a page, a docstring or a map does so through a ``Document``.

``document``  applies edits, checks the result and saves it
``readings``  reduces a text to what it says, for that check
``syntaxes``  the kinds of file, each with its reading and its layout
``layout``    widens headings and fences, and ``tables`` widens rST tables
``fields``    finds a value, an option or an address, and makes the edit for it
``data``      changes JSON and YAML in place
"""
