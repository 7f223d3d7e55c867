"""The JSON Schemas of the settings that are tables, one for each subject."""
