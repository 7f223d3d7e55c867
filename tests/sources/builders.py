"""Small PDF and DOCX files, written out by hand so that the tests need no other writer."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Sequence

PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI"


def text(words: str, y: float, *, size: float = 10, x: float = 72) -> str:
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /F1 {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def lines(*rows: str, top: float = 700) -> str:
    return "".join(text(row, top - 12 * number) for number, row in enumerate(rows))


def pdf(
    pages: Sequence[str], *, catalog: str = "", trailer: str = "", outline: Sequence[tuple[str, int]] = ()
) -> bytes:
    """Each page is a content stream. ``outline`` has a title and a page index for each bookmark."""
    first_page, first_mark = 5, 5 + 2 * len(pages)
    last_mark = first_mark + len(outline) - 1
    kids = " ".join(f"{first_page + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /Outlines 4 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        f"<< /First {first_mark} 0 R /Last {last_mark} 0 R >>" if outline else "<< >>",
    ]
    for stream in pages:
        resources = "/Resources << /Font << /F1 3 0 R >> >>"
        objects.append(f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    for number, (title, page) in enumerate(outline, first_mark):
        following = f"/Next {number + 1} 0 R" if number < last_mark else ""
        objects.append(
            f"<< /Title ({title}) /Parent 4 0 R /Dest [{first_page + 2 * page} 0 R /Fit] {following} >>"
        )
    body, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    ending = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{ending}".encode("cp1252")


def encrypted_pdf() -> bytes:
    keys = f"/O <{'ab' * 32}> /U <{'cd' * 32}>"
    return pdf(
        [lines("Secret.")], trailer=f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 {keys} >> /ID [<01> <01>]"
    )


def paragraph(words: str, style: str = "") -> str:
    """``words`` is plain text, or runs."""
    runs = words if words.startswith("<") else f"<w:r><w:t>{words}</w:t></w:r>"
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>'


def docx(body: str, *, styles: str = "", prolog: str = "") -> bytes:
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(
            "word/document.xml", f"{prolog}<w:document {namespace}><w:body>{body}</w:body></w:document>"
        )
        package.writestr("word/styles.xml", f"<w:styles {namespace}>{styles}</w:styles>")
    return data.getvalue()
