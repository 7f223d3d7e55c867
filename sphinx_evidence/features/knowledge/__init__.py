"""The knowledge base: typed components in Markdown files, and the relations between them."""
