"""Layout and drawing of boxes and arrows. Nothing here knows about evidence."""
