"""The formats of a knowledge base, as people save them."""

from datetime import datetime
from io import BytesIO

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font
from pptx import Presentation

from longcheck.documents.markdown import parse_markdown
from longcheck.documents.pages import page_from_bytes, parse_page
from longcheck.documents.reading import document_from_bytes
from longcheck.errors import InputError
from longcheck.records import Page

ROWS = [(("Line", "Alder"), ("Length", "9.5"), ("Riders", "1,200")), (("Line", "Moss"), ("Riders", "800"))]


def page(content, name):
    return page_from_bytes(content.encode() if isinstance(content, str) else content, url=name, own=True)


def cells(read):
    return [each.cells for each in read.paragraphs if each.cells]


def texts(read):
    return [each.text for each in read.paragraphs]


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'Line,Length,Riders\nAlder,9.5,"1,200"\nMoss,,800\n',
        "\ufeffLine\tLength\tRiders\r\nAlder\t9.5\t1,200\r\nMoss\t\t800",
        "Line;Length;Riders\nAlder;9,5;1.200\nMoss;;800\n",
        "sep=;\nLine;Length;Riders\nAlder;9,5;1 200\n;;\nMoss;;800\n",
        'Tram lines, spring\nExported:,today\n\nLine,Length,Riders,\nAlder,"9,5",1.200,\n\nMoss,,800,\n',
        'Line, Length, Riders\nAlder, 9.5, "1,200"\nLine, Length, Riders\nMoss, , 800\n',
        "Line|Length|Riders\nAlder|9.5|1,200\nMoss||800\n",
    ],
)
def test_a_csv_file_reads_alike_however_it_was_saved(content):
    assert cells(page(content, "lines.csv")) == ROWS


def test_a_number_that_could_be_in_either_notation_is_owned_up_to():
    assert "1.200" in page("Line;Riders\nAlder;1.200\n", "lines.csv").unread[0]
    with pytest.raises(InputError, match="never closed"):
        page('Line,Riders\n"Alder,5\nMoss,7\n', "lines.csv")


def test_a_first_row_of_values_is_no_header_and_a_second_table_has_its_own():
    assert cells(page("Alder,9\nMoss,22\n", "a.csv")) == [(("Alder", "9"),), (("Moss", "22"),)]
    two = "Line,Stops\nAlder,9\n\nDepot,Vans\nCove,4\n"
    assert cells(page(two, "a.csv"))[1] == (("Depot", "Cove"), ("Vans", "4"))
    merged = ",2030,,2029,\nItem,H1,H2,H1,H2\nSales,1,2,3,4\n"
    assert dict(cells(page(merged, "a.csv"))[0])["2029 H2"] == "4"


@pytest.mark.parametrize("mark", ["\t", ",", ";", ", "])
def test_a_pasted_table_is_a_table_in_a_context_and_in_the_text(mark):
    text = (
        "The lines:\n" + "\n".join(map(mark.join, [("Line", "Stops"), ("Alder", "9"), ("Moss", "22")])) + "\nAll run."
    )
    assert cells(parse_page(Page(text=text), own=True))[1] == (("Line", "Moss"), ("Stops", "22"))
    blocks = parse_markdown(text).blocks
    assert [(text[slice(*each.span)], each.cell) for each in blocks[-3:]] == [
        ("Moss", (2, 0)),
        ("22", (2, 1)),
        ("All run.", None),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Sales were 1,000\nCosts were 2,000\nTax was 3,000",
        "1.\tOpen the lid\n2.\tPour the tea",
        "Oslo, Norway\nLyon, France\nCork, Ireland",
        "Red, green, blue\nIt has, 3, parts\nIn all, 4",
        "Name:\tAda\nTown:\tDelft",
        "\tIt rained\n\tIt stopped",
    ],
)
def test_prose_and_lists_are_no_tables(text):
    assert not cells(parse_page(Page(text=text), own=True))
    assert not any(block.cell for block in parse_markdown(text).blocks)


@given(
    st.lists(st.sampled_from(["Line", "Stops", "9", "2,5", '"', ",", ";", "\t", " ", "\n", "\n", "~~"]), max_size=25)
)
def test_any_delimited_text_keeps_its_offsets(pieces):
    text = "".join(pieces)
    ends = [0]
    for run in (run for block in parse_markdown(text).blocks for run in block.runs):
        assert ends[-1] <= run.span[0] <= run.span[1] <= len(text)
        assert run.text.split() == text[slice(*run.span)].split()
        ends.append(run.span[1])


@pytest.mark.parametrize(
    ("table", "value"),
    [
        ("| ($ in millions) | Q1 |\n|-|-|\n| Revenue | $4,273 |", "$4,273 million"),
        ("All amounts in thousands of euros\n\n| Item | Q1 |\n|-|-|\n| Profit | (512) |", "-€512 thousand"),
        ("| Item | Sales ($bn) |\n|-|-|\n| Pumps | 4.3 |", "$4.3 billion"),
        ("| (in millions, except per share) | Q1 |\n|-|-|\n| Earnings per share | $2.14 |", "$2.14"),
        ("| ($ in millions) | Q1 |\n|-|-|\n| Growth | 5% |", "5%"),
        ("It is in millions of homes.\n\n| Item | Q1 |\n|-|-|\n| Shops | 12 |", "12"),
    ],
)
def test_a_cell_is_read_with_its_scale(table, value):
    assert cells(page(table, "a.md"))[0][1][1] == cells(page(table, "a.txt"))[0][1][1] == value


def test_a_workbook_is_read_as_its_sheets_show_it():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Plans"
    for row in (
        ["Price list"],
        [],
        ["Plan", "Price", "Share", "Since", "Cost"],
        ["Solo", 1900, 0.582, datetime(2021, 5, 4), 3],
        ["Gone", 5, 0.1, None, 4],
        ["Crew", 40, "=1/4", None, 5],
    ):
        sheet.append(row)
    sheet["B4"].number_format, sheet["C4"].number_format = '"$"#,##0', "0.0%"
    sheet["B6"].font = Font(strike=True)
    sheet.row_dimensions[5].hidden = sheet.column_dimensions["E"].hidden = True
    book.create_sheet("Old").append(["Refunds last 90 days."])
    book["Old"].sheet_state = "hidden"
    read = page(saved(book), "plans.xlsx")
    assert cells(read) == [
        (("Plan", "Solo"), ("Price", "$1,900"), ("Share", "58.2%"), ("Since", "2021-05-04")),
        (("Plan", "Crew"),),
    ]
    assert read.paragraphs[-1].heading == "Plans, Price list"
    assert read.unread == ("formulas that were never calculated", "hidden rows or columns", "hidden sheets")
    with pytest.raises(InputError, match="only be a source"):
        document_from_bytes(saved(book), name="plans.xlsx")


def test_slides_are_read_under_their_titles():
    deck = Presentation()
    for title, body in (("Fares", "A ticket costs "), ("Draft", "Tickets are free.")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
    slide.element.set("show", "0")
    for text, strike in (("$4", "sngStrike"), ("$3.", "noStrike")):
        run = deck.slides[0].placeholders[1].text_frame.paragraphs[0].add_run()
        run.text = text
        run.font._rPr.set("strike", strike)
    table = deck.slides[0].shapes.add_table(2, 2, 0, 0, 9000, 9000).table
    for cell, text in zip(table.iter_cells(), ("Zone", "Fare", "North", "$5"), strict=True):
        cell.text = text
    read = page(saved(deck), "fares.pptx")
    assert [(each.heading, each.text) for each in read.paragraphs] == [
        ("Fares", "A ticket costs $3."),
        ("Fares", "North | $5"),
    ]
    assert read.paragraphs[1].headers == ("Zone", "Fare")


def test_yaml_records_keep_their_own_values_in_a_file_and_in_a_context():
    text = "plans:\n  - name: Solo\n    seats: 3\n  # the next\n  - name: Crew\n    seats: 10\n    trial: false\n"
    for read in (page(text, "plans.yml"), parse_page(Page(text=text), own=True)):
        assert cells(read) == [(("name", "Solo"), ("seats", "3")), (("name", "Crew"), ("seats", "10"), ("trial", "no"))]
        assert all(each in text for each in texts(read))


@pytest.mark.parametrize(
    ("content", "name", "problem"),
    [
        ("a: [1\nb: 2", "a.yaml", "not valid YAML, on line 2"),
        ("a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "a.yaml", "aliases"),
        ('{"a": 1,\n"b"}', "a.json", "not valid JSON, on line 2"),
        ("x=1;" * 2000, "a.js", "minified"),
        (b"PK\x03\x04xl/workbook", "a.xlsx", "not an Excel file"),
    ],
    ids=["yaml", "aliases", "json", "minified", "xlsx"],
)
def test_a_file_that_cannot_be_read_says_why(content, name, problem):
    with pytest.raises(InputError, match=problem):
        page(content, name)


def test_rst_keeps_what_sphinx_adds_and_reads_no_other_file(tmp_path):
    (tmp_path / "secret.txt").write_text("The key is 1234.")
    text = (
        "Limits\n======\n\nCall :func:`~upload` for files of up to **5 MB**.\n\n.. versionadded:: 2.1\n\n"
        f"   Folders can be sent too.\n\n.. include:: {tmp_path / 'secret.txt'}\n\n.. A comment.\n"
    )
    read = page(text, "limits.rst")
    assert (read.title, texts(read)[0]) == ("Limits", "Call upload for files of up to 5 MB.")
    assert "Folders can be sent too." in texts(read)
    assert not [each for each in texts(read) if "1234" in each or "comment" in each]


def test_mdx_loses_its_imports_and_tags():
    text = "import {Note} from './a'\n\n# Limits\n\n<Note type='x'>\nFiles may hold 5 MB.\n</Note>\n\n{/* 9 MB */}\n"
    assert texts(page(text, "a.mdx")) == ["Files may hold 5 MB."]


def test_code_stands_under_its_function_and_its_comments_are_prose():
    text = 'def send(file):\n    """Files are tried\n    three times."""\n    timeout = 30\n\nLIMIT = 5\n'
    assert [(each.heading, each.text) for each in page(text, "a.py").paragraphs] == [
        ("send", "def send(file):"),
        ("send", "Files are tried three times."),
        ("send", "timeout = 30"),
        ("", "LIMIT = 5"),
    ]
