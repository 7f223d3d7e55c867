"""The optional subjects. Each folder holds one whole: rules, settings, view, directives and commands."""
