"""What the languages that tree-sitter parses have in common. They come with the `code` extra."""
