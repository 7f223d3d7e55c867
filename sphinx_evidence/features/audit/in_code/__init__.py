"""Setting a project's pages against its own code: the values that they state, and the names that they use."""
