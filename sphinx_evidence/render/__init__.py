"""View models and templates, shared by Sphinx pages and the standalone page."""
