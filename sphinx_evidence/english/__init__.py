"""The words and figures of an English sentence."""
