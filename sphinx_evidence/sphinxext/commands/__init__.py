"""Reading a project with Sphinx for a command such as `check`, `impact` or `diff`. No page is written."""
