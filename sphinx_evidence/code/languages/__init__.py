"""The languages and formats in which a name can be looked up. A new one is one module and one line here."""

from __future__ import annotations

from pathlib import PurePath

_LANGUAGES = {  # module: suffixes, or whole names
    "python": (".py", ".pyi", ".pyw"),
    "javascript": (".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".mts", ".cts"),
    "go": (".go",),
    "rust": (".rs",),
    "java": (".java",),
    "c": (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"),
    "toml": (".toml",),
    "yaml": (".yaml", ".yml"),
    "json": (".json", ".jsonc"),
    "ini": (".ini", ".cfg", ".coveragerc", ".editorconfig", ".flake8"),
}


def language_module(path: PurePath) -> str | None:
    """The name of the module that reads this file."""
    ending = path.suffix.lower() or path.name.lower()
    name = next((name for name, endings in _LANGUAGES.items() if ending in endings), None)
    return f"{__name__}.{name}" if name else None
