import pytest

from sphinx_evidence.claims.model import Translation
from sphinx_evidence.claims.translated import compare

AGREES, UNSURE, DIFFERS = Translation


@pytest.mark.parametrize(
    ("original", "translation", "expected"),
    [
        *[("1,000 rows", f"{it} Zeilen", AGREES) for it in ("1.000", "1 000", "1\u202f000", "1'000", "1000")],
        *[("100,000 rows", it, AGREES) for it in ("10万行", "1,00,000", "100 mil filas", "10만", "１０万")],
        *[("60 rows", it, AGREES) for it in ("٦٠", "६०", "６０行", "最大60行", "60 Zeilen, also 60")],
        ("0.5 s", "0,5 s", AGREES),
        ("1,234.5 m", "1.234,5 m", AGREES),
        ("1.500 m", "1,5 m", AGREES),
        ("12,500", "1万2千500", AGREES),
        ("30 million", "3千万", AGREES),
        ("2 million", "2 Millionen", AGREES),
        ("three tries", "3 Versuche", AGREES),
        ("60 calls a minute", "1分間に60回", AGREES),
        ("Since 2 March 2025", "2025年3月2日", AGREES),
        ("Since 2025-03-02", "Seit dem 02.03.2025", AGREES),
        ("10 reads, 20 writes", "20 Schreib- und 10 Lesezugriffe", AGREES),
        ("It is on", "Es ist an", AGREES),
        ("120", "210", DIFFERS),
        ("It needs Python 3.10", "Es braucht Python 3.1", DIFFERS),
        ("It needs Python 3.10", "Es braucht Python 3.10", AGREES),
        ("It takes 3.10 s", "Es dauert 3,1 s", AGREES),
        ("1,000", "1", DIFFERS),
        ("1", "1.000", DIFFERS),
        ("12", "12 000", DIFFERS),
        ("0.5", "5", DIFFERS),
        ("10", "10万", DIFFERS),
        ("-5 degrees", "5 Grad", DIFFERS),
        ("2 million", "2 Milliarden", DIFFERS),
        ("3.11.2", "3.2.11", DIFFERS),
        ("three tries", "5 Versuche", DIFFERS),
        ("60 reads, 30 writes", "30 Lese-, 30 Schreibzugriffe", DIFFERS),
        ("60 rows", "sechzig Zeilen", UNSURE),
        ("60 rows", "六十行", UNSURE),
        ("2 million", "2 milyon", UNSURE),
        ("60 calls a minute", "60 Aufrufe in 5 Minuten", UNSURE),
    ],
)
def test_figures_in_any_language(original, translation, expected):
    assert compare(original, original, translation) is expected


@pytest.mark.parametrize(("translation", "expected"), [("Modus WAL", AGREES), ("Modus DELETE", UNSURE)])
def test_what_is_in_code_font_stays_as_it_is(translation, expected):
    assert compare("The mode is WAL", "The mode is WAL", translation, ["WAL"]) is expected
