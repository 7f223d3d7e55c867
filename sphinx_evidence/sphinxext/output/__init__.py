"""Writing views into pages, with one writer for each kind of output, and the files beside the pages."""
