"""Why JSON did not parse, in terms of what the author typed.

The parser says only what it expected. Each cause below looks at the text around that point.
"""

from __future__ import annotations

import re
import unicodedata
from json import JSONDecodeError

from sphinx_evidence.core.positioned.tree import ParseError, empty, leftovers

_SPACE = " \t\r\n"
_CURLY = "“”„‟‘’‚«»＂"
_STRAIGHTEN = 'Use straight double quotes (`"`) around keys and text.'
_CURLY_END = re.compile(rf'([{_CURLY}])(?:\s*[,:\]}}])*\s*"?\Z')
_WORD = re.compile(r"[^\W\d][\w$-]{0,40}")
_LITERALS = {"true": "true", "false": "false", "null": "null", "none": "null", "undefined": "null"}


def explain(error: JSONDecodeError) -> ParseError:
    for cause in (_whole_text, _inside_string, _punctuation, _stray_character, _bare_word, _structure):
        if found := cause(error):
            return found
    unexpected = error.doc[error.pos]
    return ParseError(f"unexpected `{unexpected}`: {error.msg[0].lower()}{error.msg[1:]}", error.pos)


def _whole_text(error: JSONDecodeError) -> ParseError | None:
    text = error.doc
    if not text.strip():
        return empty()
    if found := leftovers(text):
        return found
    if error.pos >= len(text):
        fix = "Close every `{` and `[`, or restore the rest of the file."
        return ParseError("the file ends before the JSON is complete", len(text.rstrip()), fix)
    return None


def _inside_string(error: JSONDecodeError) -> ParseError | None:
    text, at = error.doc, error.pos
    if error.msg.startswith("Unterminated string"):
        fix = 'Add the closing `"`, or restore the rest of the file.'
        return _curly_end(text, len(text)) or ParseError("a string is never closed", at, fix)
    if error.msg.startswith("Invalid \\"):
        at = text.rfind("\\", 0, at + 1)
        fix = "Write a backslash as `\\\\`; in a path, `/` also works."
        return ParseError(f"`{text[at : at + 2]}` is not a valid escape in a JSON string", at, fix)
    if not error.msg.startswith("Invalid control character"):
        return None
    if text[at] in "\r\n":
        fix = 'Close the string with `"`, or write the line break as `\\n`.'
        return _curly_end(text, at) or ParseError("a string has an unescaped line break (newline)", at, fix)
    name = "tab" if text[at] == "\t" else "control character"
    return ParseError(f"a string has an unescaped {name}", at, f"Write it as `\\u{ord(text[at]):04x}`.")


def _curly_end(text: str, at: int) -> ParseError | None:
    """A string that was closed with a curly quote runs on, so the parser stops a little later."""
    match = _CURLY_END.search(text, max(0, at - 80), at)
    if not match:
        return None
    return ParseError(f"a curly quote (`{match[1]}`) cannot close a JSON string", match.start(), _STRAIGHTEN)


def _punctuation(error: JSONDecodeError) -> ParseError | None:
    text, at = error.doc, error.pos
    before = text[:at].rstrip(_SPACE)
    # From Python 3.13 the parser points at the comma; before that, at the bracket after it.
    comma = at if "trailing comma" in error.msg else len(before) - 1
    if comma >= 0 and text[comma] == "," and text[comma + 1 :].lstrip(_SPACE).startswith(("]", "}")):
        return ParseError("a trailing comma is not allowed in JSON", comma, "Remove the comma.")
    if text.startswith(("//", "/*", "#"), at):
        fix = "Remove the comment, or use YAML, which has comments."
        return ParseError("a comment is not allowed in JSON", at, fix)
    if text[at] == "," and before.endswith((",", "[", "{")):
        return ParseError("a comma has no value before it", at, "Remove the comma.")
    return None


def _stray_character(error: JSONDecodeError) -> ParseError | None:
    at, char = error.pos, error.doc[error.pos]
    if char in _CURLY:
        return ParseError(f"a curly quote (`{char}`) is not a JSON quote", at, _STRAIGHTEN)
    if char == "'":
        return ParseError("a single quote (`'`) is not a JSON quote", at, _STRAIGHTEN)
    if not char.isprintable():
        name = f"U+{ord(char):04X} {unicodedata.name(char, '').lower()}".strip()
        fix = "Delete it, or type a plain space in its place."
        return ParseError(f"an invisible character ({name}) stands outside a string", at, fix)
    return None


def _bare_word(error: JSONDecodeError) -> ParseError | None:
    match = _WORD.match(error.doc, error.pos)
    if not match:
        return None
    word, at = match[0], error.pos
    if error.msg.startswith("Expecting property name"):
        return ParseError(f"the key `{word}` has no quotes", at, f'Write `"{word}"`.')
    if error.msg != "Expecting value":
        return None
    if word in ("NaN", "Infinity"):
        return ParseError(f"`{word}` is not a JSON number", at, "Write a finite number, `null` or a string.")
    if literal := _LITERALS.get(word.lower()):
        return ParseError(f"`{word}` is not a JSON value", at, f"did you mean `{literal}`?")
    if not error.doc[:at].strip() and error.doc.startswith(":", match.end()):
        return ParseError("this looks like YAML, not JSON", at, "Give the file the suffix `.yaml`.")
    return ParseError(f"the text `{word}` has no quotes", at, _STRAIGHTEN)


def _structure(error: JSONDecodeError) -> ParseError | None:
    text, at = error.doc, error.pos
    if error.msg == "Extra data":
        fix = "Keep one JSON value in the file; look for a bracket that closes too early."
        return ParseError("more text follows the end of the JSON", at, fix)
    if not error.msg.endswith("delimiter"):
        return None
    end = len(text[:at].rstrip(_SPACE))
    if text[end - 1] == '"' and text[at] not in '"[]{}' and (curly := _curly_end(text, end)):
        return curly
    if "':'" in error.msg:
        return ParseError("a colon is missing after the key", end, "Put `:` between the key and its value.")
    if text[at] in "]}":
        fix = f"did you mean `{'}' if text[at] == ']' else ']'}`?"
        return ParseError(f"`{text[at]}` does not match the bracket that is open", at, fix)
    if end == at and text[at - 1].isdigit() and text[at] != '"':
        fix = "Put dates and other text in double quotes; write numbers like `0.5`, with no leading zero."
        return ParseError("this is not a JSON number", at, fix)
    if text[end - 1] == '"' and not re.search(r"[\r\n]", text[end:at]) and text[at] not in '"[{':
        return ParseError("an unescaped double quote ends the string early", end - 1, 'Write it as `\\"`.')
    return ParseError("a comma is missing after this value", end, "Put `,` between the two values.")
