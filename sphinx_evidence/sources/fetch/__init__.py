"""Fetching sources from the web. Builds never import this."""
