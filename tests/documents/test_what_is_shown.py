"""A file says what its reader sees: no more, and no less."""

import pytest
from support.office import SCAN, docx, paragraph, pdf, placed, run

from longcheck.documents.pages import page_from_bytes
from longcheck.documents.reading import document_from_bytes

MATH = '<m:oMath xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math">{}</m:oMath>'
HALF = "<m:r><m:t>4</m:t></m:r><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"


def shown(content, name, media_type=""):
    data = content.encode() if isinstance(content, str) else content
    source = page_from_bytes(data, url=name, media_type=media_type, own=True)
    blocks = document_from_bytes(data, name=name, media_type=media_type).blocks
    assert " ".join(each.text for each in source.paragraphs).split() == " ".join(each.text for each in blocks).split()
    return " ".join(block.text for block in blocks)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("~~It is free.~~\n\nIt costs ~~40~~25 euros.", "a.md"),
        ("It costs <del>40</del>25 euros.", "a.md"),
        ("It costs ~~40~~25 euros.", "a.txt"),
        ("<p><del>It is free.</del><p>It costs <s>40</s><b>25</b> euros.", "a.html"),
        ('<p>It costs <span style="text-decoration: line-through">40</span>25 euros.', "a.html"),
        ('<div hidden>It is free.</div><p style="display:none">Or not.<p>It costs 25 euros.', "a.html"),
        ('<div role="tabpanel" hidden>It costs 25 euros.</div>', "a.html"),
        *(
            (docx(paragraph("It costs ", run("40", f"<w:{mark}/>"), "25 euros.")), "a.docx")
            for mark in ("strike", "dstrike", "vanish")
        ),
        (docx(paragraph("It costs ", run("25", '<w:strike w:val="0"/>'), " euros.")), "a.docx"),
        (docx(paragraph("It costs ", f'<w:fldSimple w:instr="X">{run("25")}</w:fldSimple>', " euros.")), "a.docx"),
        (docx(paragraph("It costs ", MATH.format("<m:r><m:t>25</m:t></m:r>"), " euros.")), "a.docx"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_struck_and_hidden_text_is_left_out_and_fields_and_equations_are_kept(content, name):
    assert shown(content, name) == "It costs 25 euros."


def test_numbers_in_word_do_not_run_together():
    assert shown(docx(paragraph("10", "<w:r><w:cr/></w:r>", "20")), "a.docx") == "10 20"
    assert shown(docx(paragraph(MATH.format(HALF))), "a.docx") == "4 1/2"


def test_a_page_s_declared_charset_wins():
    name = "Zofia Łęcka"
    assert shown(f'<meta charset="windows-1250"><p>{name}'.encode("cp1250"), "a.html") == name
    assert shown(f"<p>{name}".encode("iso8859-2"), "a", "text/html; charset=iso-8859-2") == name
    assert shown(f'<meta charset="utf-8"><p>{name} '.encode() + b"\x92", "a.html") == f"{name} \ufffd"


def test_slide_titles_are_no_running_heads():
    slides = [placed(f"Step {n}", 740, size=20) + placed("It went well.", 600) + placed(str(n), 40) for n in (1, 2, 3)]
    blocks = document_from_bytes(pdf(*slides)).blocks
    assert [block.text for block in blocks if block.kind == "heading"] == ["Step 1", "Step 2", "Step 3"]
    assert len(blocks) == 6


def test_a_stamped_scan_is_still_named_and_its_page_numbers_are_no_text():
    pages = [placed("The pier is long.", 700), SCAN + "\n", SCAN + "\n"]
    document = document_from_bytes(pdf(*(page + placed(str(n), 40, x=300) for n, page in enumerate(pages, 1))))
    assert document.text == "The pier is long."
    assert "not read: 2, 3" in document.warnings[0]


def test_a_pdf_table_s_first_row_is_its_header_only_if_it_is_one():
    def rows(top, *cells):
        return "".join(placed(a, top - 14 * at) + placed(b, top - 14 * at, x=250) for at, (a, b) in enumerate(cells))

    def read(*pages):
        return [each.cells for each in page_from_bytes(pdf(*pages), url="a.pdf").paragraphs if each.cells]

    assert read(rows(700, ("Alder", "9"), ("Moss", "22"))) == [(("Alder", "9"),), (("Moss", "22"),)]
    first = rows(120, ("Line", "Depot"), ("Alder", "Cove")) + placed("The table goes on overleaf.", 60)
    assert read(first, rows(720, ("Moss", "Fenn"), ("Rook", "Holt")))[1] == (("Line", "Moss"), ("Depot", "Fenn"))


@pytest.mark.parametrize(
    ("given", "shown"), [("about:blank", ""), ("Microsoft Word - draft2.docx", ""), ("Bridges: a history",) * 2]
)
def test_a_title_that_the_printing_program_wrote_is_no_title(given, shown):
    data = pdf("BT /F1 10 Tf 72 700 Td (It opened in 1932.) Tj ET", title=given)
    assert document_from_bytes(data, name="a.pdf").title == shown
