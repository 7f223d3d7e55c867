import pytest

from sphinx_evidence.sources.model import Status
from tests.sources.builders import docx, paragraph
from tests.sources.support import look


def words(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def symbol(code, font="Symbol"):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def equation(kind, **parts):
    inside = "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in parts.items())
    namespace = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    return f'<m:oMath xmlns:m="{namespace}"><m:{kind}>{inside}</m:{kind}></m:oMath>'


@pytest.mark.parametrize(
    ("runs", "true", "false"),
    [
        (words("50 ") + symbol("F06D") + words("g"), "50 μg", "50 g"),
        (symbol("00B3") + words("5"), "≥5", "5"),
        (symbol("F0FB", "Wingdings") + words("5"), "\uf0fb5", "5"),
        ('<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>m</w:t></w:r>' + words("g"), "μg", "mg"),
        (equation("sSup", e="10", sup="6"), "10⁶", "106"),
        (equation("sSub", e="10", sub="2"), "10_2", "102"),
        (equation("f", num="1", den="2"), "1/2", "12"),
        (words("1") + equation("f", num="1", den="2"), "1 1/2", "11/2"),
        (equation("f", num="a+b", den="2"), "(a+b)/2", "a+b/2"),
        (equation("rad", e="2"), "√2", "2"),
    ],
)
def test_symbols_and_equations_keep_their_meaning(runs, true, false):
    data = docx(paragraph(words("The dose is ") + runs + words(" a day.")))
    assert look(data, "a.docx", f"The dose is {true} a day.").status is Status.MATCHED
    assert look(data, "a.docx", f"The dose is {false} a day.").status is not Status.MATCHED
