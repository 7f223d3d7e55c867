"""The characters of Word's Symbol font, which a DOCX stores by their place in the font."""

from __future__ import annotations

_PRIVATE = 0xF000
_FROM_0X20 = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
_FROM_0XA0 = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_SYMBOL = dict(enumerate(_FROM_0X20, 0x20)) | dict(enumerate(_FROM_0XA0, 0xA0))
_SYMBOL |= {_PRIVATE + code: character for code, character in _SYMBOL.items()}


def in_font(text: str, font: str) -> str:
    return text.translate(_SYMBOL) if font.lower() == "symbol" else text


def symbol(code: str, font: str) -> str:
    """A ``w:sym``. One that is not known stays a character, so that no quote matches across it."""
    try:
        character = chr(int(code, 16))
    except (ValueError, OverflowError):
        return "\ufffd"
    if font.lower().startswith(("wingdings", "webdings")) and ord(character) < 0x100:
        return chr(_PRIVATE + ord(character))  # a picture, and not the letter with its code
    return in_font(character, font) if character.isprintable() or ord(character) >= _PRIVATE else "\ufffd"
