"""The units that a selection of files yields, and how targets name them. One module for each type."""
