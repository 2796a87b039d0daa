import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.office import SCAN, docx, paragraph, pdf, placed, run, table, typeset

from longcheck.documents.reading import document_from_bytes, read_document
from longcheck.errors import InputError

WESTERN = "Zoë Brontë’s café — “the best” — opened in 1932 and cost €5."
CHINESE = "文德尔运河于1832年开通，全长37.5公里。"
PROSE = (
    "The Wendle Canal opened in 1832. It was dug by Ilsa Marrowby and Tomas Marrowby for the Pellamy Slate Company. "
    "Barges used it until 1932."
)


def texts(data, **options):
    return [block.text for block in document_from_bytes(data, **options).blocks]


def shapes(data):
    return [(block.kind, block.cell, block.text) for block in document_from_bytes(data).blocks]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, encoding) for text in (WESTERN, CHINESE) for encoding in ("utf-8", "utf-8-sig", "utf-16")]
    + [(WESTERN, "cp1252"), (WESTERN, "utf-16-be"), (CHINESE, "gbk")],
)
@pytest.mark.parametrize("wrapper", ["{}", "<!DOCTYPE html><p>{}</p>"])
def test_every_usual_encoding_gives_the_same_text(text, encoding, wrapper):
    assert texts(wrapper.format(text).encode(encoding)) == [text]


def test_an_accent_after_a_long_plain_start_is_read():
    assert texts(("Plain words. " * 30_000 + "\n\n" + WESTERN).encode("cp1252"))[-1] == WESTERN


@pytest.mark.parametrize("name", ["empty.txt", "empty.html", "empty.md"])
def test_an_empty_file_has_no_blocks(name):
    assert texts(b"", name=name) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it as a plain .docx"),
        (b"{\\rtf1 Hello}", "RTF"),
        (b"%PDF-1.4 and no more", "damaged"),
        (pdf(SCAN), "holds no text.*OCR"),
        (
            pdf("", trailer=f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O ({'o' * 32}) /U ({'u' * 32}) >>"),
            "password",
        ),
        (docx(paragraph("Cut short."))[:200], "damaged"),
        (b"<html>" + b"<div>" * 5000 + b"Deep.", "nested too deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_one_line_with_its_name_and_the_cause(tmp_path, content, cause):
    (tmp_path / "draft").write_bytes(content)
    with pytest.raises(InputError, match=rf"^cannot read \S*draft: .*{cause}.*\Z"):
        read_document(tmp_path / "draft")


def test_a_missing_file_a_folder_and_an_oversized_file_are_refused(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(50_000_001)
    for name, cause in (("absent.txt", "No such file"), ("", "folder"), ("huge.txt", "50,000,000 bytes")):
        with pytest.raises(InputError, match=cause):
            read_document(tmp_path / name)


def test_a_word_file_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(InputError, match="30,000,000 bytes unpacked"):
        document_from_bytes(docx(" " * 30_000_001))


def test_an_html_file_keeps_all_that_a_reader_sees():
    page = """<html><head><title>Canal</title><style>p {}</style></head><body><script>var x;</script>
        <header>Since 1832.</header><article><h2>Locks</h2><p>It has
        <b>nine</b>&nbsp;locks.<span style="display: none">09</span></p>
        <ol start=4><li>Slate<ul><li>Roofing</ul></ol><pre><code>x = 1</code></pre></article>
        <aside class="sidebar">It leaks.</aside><footer>It froze in 1963.</footer></body></html><p>It closed."""
    document = document_from_bytes(page.encode(), name="canal.html")
    assert [(block.kind, block.level, block.number, block.text) for block in document.blocks] == [
        ("paragraph", 0, None, "Since 1832."),
        ("heading", 2, None, "Locks"),
        ("paragraph", 0, None, "It has nine locks."),
        ("item", 1, 4, "Slate"),
        ("item", 2, None, "Roofing"),
        ("code", 0, None, "x = 1"),
        ("paragraph", 0, None, "It leaks."),
        ("paragraph", 0, None, "It froze in 1963."),
        ("paragraph", 0, None, "It closed."),
    ]
    assert document.title == "Canal"


def test_a_web_page_gives_its_main_text_and_says_what_it_left():
    page = f"""<div class="menu"><a href="/">Home</a></div><article><p>{PROSE * 3} <a href="more">More</a></p></article>
        <footer>All rights reserved</footer>"""
    document = document_from_bytes(page.encode(), name="https://a.example/x/y", media_type="text/html; charset=utf-8")
    assert document.text == f"{PROSE * 3} More"
    assert document.blocks[0].runs[-1].url == "https://a.example/x/more"
    assert "4 words" in document.warnings[0]


TAGS = ["<p>", "</p>", "<b>", "</b>", "<br>", "<ul>", "<li>", "<table>", "<tr>", "<td>", "<th>", "</table>", "<h1>"]
TAGS += ["<pre>", "<sup>", "</sup>", "<td colspan=2>", "<caption>", "<a href=#n>", "</a>", "<div>", "[1]", "😀", "\n"]


@given(st.lists(st.sampled_from(TAGS), max_size=25))
def test_html_runs_stand_at_their_spans_and_no_word_is_lost(tags):
    words = [f"word{number}x" for number in range(len(tags))]
    document = document_from_bytes("".join(map("{} {} ".format, tags, words)).encode(), name="a.html")
    assert all(word in document.text for word in words)
    for block in document.blocks:
        assert document.text[slice(*block.span)] == block.text
        assert all(document.text[slice(*run.span)] == run.text for run in block.runs)


def test_a_word_file_keeps_its_structure():
    file = docx(
        paragraph("Canal", style="Heading1"),
        paragraph("It holds 10", run("6", '<w:vertAlign w:val="superscript"/>'), " litres."),
        paragraph("Slate", style="ListBullet"),
        table(["Lock", "Opened"], ["Ardry", "1832"]),
    )
    assert shapes(file) == [
        ("heading", None, "Canal"),
        ("paragraph", None, "It holds 10^6 litres."),
        ("item", None, "Slate"),
        ("cell", (0, 0), "Lock"), ("cell", (0, 1), "Opened"), ("cell", (1, 0), "Ardry"), ("cell", (1, 1), "1832"),
    ]  # fmt: skip


def test_a_word_file_s_links_and_footnotes_point_at_their_sources():
    file = docx(
        paragraph(
            f'<w:hyperlink r:id="rId1">{run("It")}</w:hyperlink>',
            " opened.",
            '<w:r><w:footnoteReference w:id="1"/></w:r>',
        ),
        footnote=paragraph("See https://b.example/note."),
        link="https://a.example/",
    )
    assert [(each.text, each.styles, each.url) for each in document_from_bytes(file).blocks[0].runs] == [
        ("It", (), "https://a.example/"),
        (" opened.", (), None),
        ("[1]", ("citation",), "https://b.example/note"),
    ]


@pytest.mark.parametrize(
    "file",
    [
        docx(paragraph("It opened.[1]"), paragraph("[1] History https://a.example/")),
        pdf(typeset(["It opened.[1]", "", "[1] History https://a.example/"])),
        b"<html><p>It opened.[1]<p>[1] History https://a.example/",
    ],
    ids=["docx", "pdf", "html"],
)
def test_typed_markers_resolve_in_every_format(file):
    marker = document_from_bytes(file).blocks[0].runs[-1]
    assert (marker.text, marker.styles, marker.url) == ("[1]", ("citation",), "https://a.example/")


@pytest.mark.parametrize("width", range(30, 66, 5))
def test_a_pdf_s_lines_become_its_paragraphs(width):
    lines = textwrap.wrap(PROSE, width)
    assert texts(pdf(typeset([*lines, "", *lines]))) == [PROSE, PROSE]


def test_a_pdf_keeps_headings_lists_tables_and_exponents():
    page = placed("Canal", 740, size=20) + typeset(["• Slate", "2. Eel", "", "Lock     Opened", "Ardry    1832"])
    page += placed("It holds 10", 600) + placed("6", 605, x=72 + 11 * 7.2, size=8) + placed("litres.", 600, x=164)
    assert shapes(pdf(page)) == [
        ("heading", None, "Canal"),
        ("item", None, "Slate"),
        ("item", None, "Eel"),
        ("cell", (0, 0), "Lock"), ("cell", (0, 1), "Opened"), ("cell", (1, 0), "Ardry"), ("cell", (1, 1), "1832"),
        ("paragraph", None, "It holds 10^6 litres."),
    ]  # fmt: skip


def test_a_sentence_runs_across_pages_past_their_heads_and_numbers():
    lines = textwrap.wrap(PROSE, 40)
    pages = [
        placed("Canal report", 760) + typeset(part) + placed(f"Page {n}", 40)
        for n, part in ((1, lines[:2]), (2, lines[2:]))
    ]
    assert texts(pdf(*pages)) == [PROSE]


def test_a_word_broken_at_a_line_s_end_is_mended_but_keeps_a_hyphen_of_its_own():
    lines = ["The towpath is well-known, and the tow-", "path runs by a lock that is also well-", "known."]
    assert texts(pdf(typeset(lines))) == [
        "The towpath is well-known, and the towpath runs by a lock that is also well-known."
    ]


def test_a_partly_scanned_pdf_names_the_pages_it_could_not_read():
    document = document_from_bytes(pdf(typeset(["It opened."]), SCAN, ""))
    assert document.text == "It opened."
    assert document.warnings == ("These pages of the PDF are images and were not read: 2.",)


def test_spans_cannot_ask_for_a_vast_table():
    found = texts(b"<html><table>" + b"<tr><td rowspan=99 colspan=99>a<td>b" * 200)
    assert found.count("b") == 200
    assert len(found) < 5000


def test_html_with_too_many_tags_is_refused():
    with pytest.raises(InputError, match="500,000 HTML tags"):
        document_from_bytes(b"<html>" + b"<br>" * 500_000)


def test_an_html_file_s_menus_are_left_out_with_a_warning():
    document = document_from_bytes(b"<html><nav><a href=/>Home</a> About us</nav><p>It opened.")
    assert document.text == "It opened."
    assert document.warnings == ("3 words in the file's navigation menus were not checked.",)
