import gzip
import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.office import docx, paragraph, pdf, typeset

from longcheck.documents.pages import page_from_bytes, parse_page, read_pages
from longcheck.errors import InputError
from longcheck.records import Page

URL = "https://wiki.example/wiki/Canal"
FILLER = "The Wendle Canal carried slate from the quarries of Pellamy down to the harbour at Velmouth for a century."
ARTICLE = f"""<!doctype html><html><head><title>Wendle Canal</title>
<meta property="article:published_time" content="2019-11-18T10:00:00Z"></head><body>
<div class="menu"><ul><li><a href="/">Home</a><li><a href="/shop">Visit our shop for gifts</a></ul></div>
<article><h1>Wendle Canal</h1><p>{FILLER}</p>
<p>It was dug by <a href="/wiki/Ilsa">Ilsa Marrowby</a> in 1832.<sup><a href="#note-1">[1]</a></sup> It holds
4 × 10<sup>6</sup> m<sup>3</sup> of water in a wet year.<sup><a href="#note-2">[2]</a></sup></p>
<h2>Locks<span class="mw-editsection">[edit]</span></h2><p>Its locks were rebuilt twice, and each is listed below.</p>
<table><tr><th rowspan=2>Lock<th colspan=2>Size<tr><th>Length<th>Rise
<tr><td>Ardry<td rowspan=2>22 m<td>2 m<tr><td><a href="/wiki/Fenlow">Fenlow</a><td>3 m</table>
<table><tr><th colspan=2>Facts<tr><th>Owners<td><ul><li>Vasko<li>Malling</ul>
<tr><th colspan=2>Length<tr><th>• Total<td>37 km</table>
<p>The towpath, which was paved in 1990, is now a part of the long path that follows the Velmouth coast.</p>
<ol class="references"><li id="note-1"><a href="#top">^</a> <a href="https://wiki.example/wiki/ISBN">ISBN</a>
<a href="https://archive.example/dig">"Digging the Wendle"</a><li id="note-2"><a href="#book">Oskel 2003</a>, p. 4.</ol>
<cite id="book"><a href="//books.example/water">Canal Water</a></cite></article>
<footer><p>Copyright 2024 Example Media. Subscribe to our newsletter for more.</p></footer></body></html>"""


@pytest.fixture(scope="module")
def article():
    return page_from_bytes(ARTICLE.encode(), url=URL)


def texts(text):
    return [each.text for each in parse_page(Page(text=text), own=True).paragraphs]


def test_a_web_page_keeps_its_article_title_and_date_but_not_its_furniture(article):
    assert (article.title, article.date, article.own) == ("Wendle Canal", "2019-11-18", False)
    assert article.paragraphs[0].text == FILLER
    assert not any(word in each.text for each in article.paragraphs for word in ("shop", "Subscribe"))


def test_exponents_keep_their_value_and_footnotes_lead_to_outside_sources(article):
    found = article.paragraphs[1]
    assert found.text == "It was dug by Ilsa Marrowby in 1832. It holds 4 × 10^6 m^3 of water in a wet year."
    assert [(link.url, link.text, found.text[: link.span[1]][-5:]) for link in found.links] == [
        ("https://wiki.example/wiki/Ilsa", "Ilsa Marrowby", "rowby"),
        ("https://archive.example/dig", "Digging the Wendle", "1832."),
        ("https://books.example/water", "Canal Water", "year."),
    ]


def test_table_rows_have_their_headers_whatever_they_span(article):
    rows = [each for each in article.paragraphs if each.cells]
    assert [row.cells for row in rows] == [
        (("Lock", "Ardry"), ("Size Length", "22 m"), ("Size Rise", "2 m")),
        (("Lock", "Fenlow"), ("Size Length", "22 m"), ("Size Rise", "3 m")),
        (("Owners", "Vasko, Malling"),),
        (("", "Length"),),
        (("Length, Total", "37 km"),),
    ]
    assert (rows[1].heading, rows[1].links[0].url) == ("Locks", "https://wiki.example/wiki/Fenlow")


def test_a_copyright_year_is_no_date_and_a_wiki_is_dated_by_its_last_edit():
    undated = ARTICLE.replace("article:published_time", "other").replace("2019-11-18T10:00:00Z", "")
    edited = ARTICLE.replace(
        "<footer>", '<li id="footer-info-lastmod">Last edited on 5 March 2021, at 09:00.</li><footer>'
    )
    assert [page_from_bytes(page.encode(), url=URL).date for page in (undated, edited)] == [None, "2021-03-05"]


def test_an_article_set_in_a_table_is_read_as_paragraphs():
    page = f"<html><table><tr><td>Menu<td><h1>Canal</h1><p>{FILLER}<p>It closed.</table>"
    found = page_from_bytes(page.encode(), url="file:///a.html", own=True).paragraphs
    assert [(each.text, each.cells) for each in found] == [("Menu", ()), (FILLER, ()), ("It closed.", ())]


def test_an_article_held_only_in_json_is_read():
    data = json.dumps({"@type": "NewsArticle", "articleBody": FILLER * 3})
    page = f'<html><head><script type="application/ld+json">{data}</script></head><body><p>Loading</p></body></html>'
    assert FILLER in page_from_bytes(page.encode(), url=URL).paragraphs[0].text


@pytest.mark.parametrize(
    ("text", "encoding"), [("Канал был открыт в 1832 году.", "windows-1251"), ("運河は1832年に開通した。", "shift_jis")]
)
def test_a_web_page_may_be_in_any_encoding(text, encoding):
    page = f'<html><meta charset="{encoding}"><p>{text}</p>'.encode(encoding)
    assert page_from_bytes(page, url=URL).paragraphs[0].text == text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", FILLER.encode("utf-16")),
        ("a.MD", f"**{FILLER}**".encode()),
        ("a.html", f"<footer>{FILLER}</footer>".encode()),
        ("a.docx", docx(paragraph(FILLER))),
        ("a.pdf", pdf(typeset(textwrap.wrap(FILLER, 50)))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_local_file_of_any_kind_is_the_user_s_own(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (page,) = read_pages(tmp_path / name)
    assert (page.url, page.own, page.title) == ((tmp_path / name).as_uri(), True, "a")
    assert [each.text for each in page.paragraphs] == [FILLER]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.md", "See [locks](<sub/café (1).md#top>)."), ("a.html", '<p>See <a href="sub/caf%c3%a9 (1).md">locks</a>.')],
)
def test_a_link_between_files_is_the_other_file_s_address(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    (page,) = read_pages(tmp_path / name)
    assert [link.url for link in page.paragraphs[0].links] == [(tmp_path / "sub" / "café (1).md").as_uri()]


def test_a_web_page_links_only_to_other_web_pages():
    targets = ("file:///notes.txt", "javascript:void(0)", "#top", "Canal#top", "http://[", "Lock")
    page = "<html><p>" + " ".join(f'<a href="{target}">link</a>' for target in targets)
    (found,) = page_from_bytes(page.encode(), url=URL).paragraphs
    assert [link.url for link in found.links] == ["https://wiki.example/wiki/Lock"]


def test_stored_text_stays_verbatim():
    lines = ["1932. HLA-B*27 and *this* or __that__ hold in <10% of <b>cases</b>.[1]", "See f[x](y) &amp; `z`."]
    assert texts("\n\n".join(lines)) == lines


def test_a_single_newline_is_a_break_unless_the_line_was_wrapped():
    assert texts(f"Home\nAbout us\n{FILLER * 2}\n{FILLER}") == ["Home", "About us", FILLER * 2, FILLER]
    assert texts("\r\n".join(textwrap.wrap(FILLER, 45))) == [FILLER]
    assert texts("It carried\n- slate\n- eel") == ["It carried", "- slate", "- eel"]


def test_stored_text_may_have_headings_tables_and_links():
    text = "# Locks\n| Lock | Rise |\n|---|--:|\n|| 1 m |\n| Ardry | 2 m |\nSee [Fenlow](Fenlow) or [Ardry](/Ardry) and https://b.example/."
    page = parse_page(Page(url=URL, text=text, links=("https://c.example/",)), own=False)
    blank, row, prose = page.paragraphs
    assert (blank.cells, row.cells, row.heading) == ((("Rise", "1 m"),), (("Lock", "Ardry"), ("Rise", "2 m")), "Locks")
    assert [(link.url, link.span and prose.text[slice(*link.span)]) for link in prose.links] == [
        ("https://wiki.example/Ardry", "Ardry"),
        ("https://b.example/", "https://b.example/"),
        ("https://c.example/", None),
    ]


@given(
    st.lists(st.sampled_from(["\n", "\n\n", " ", "word", "Word.", "*", "_", "<a>", "1932.", "- ", "运河", "😀"])).map(
        "".join
    )
)
def test_stored_text_loses_nothing_but_white_space(text):
    assert "".join("".join(texts(text)).split()) == "".join(text.split())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("name", "pack"), [("p.jsonl", bytes), ("p.jsonl.gz", gzip.compress)])
def test_listed_pages_are_the_user_s_own_unless_they_have_a_web_address(tmp_path, encoding, name, pack):
    rows = [{"url": URL, "title": None, "text": "Café"}, {"url": 7, "text": "B", "date": "2020-01-02"}, {"text": "C"}]
    lines = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    (tmp_path / name).write_bytes(pack(lines.encode(encoding)))
    assert [(page.url, page.own, page.date, page.paragraphs[0].text) for page in read_pages(tmp_path / name)] == [
        (URL, False, None, "Café"),
        ("7", True, "2020-01-02", "B"),
        (f"{(tmp_path / name).as_uri()}#L5", True, None, "C"),
    ]


def test_half_a_character_in_a_listed_page_is_replaced(tmp_path):
    (tmp_path / "p.jsonl").write_text('{"title": "a\\ud83d", "text": "b\\ud83d"}')
    (page,) = read_pages(tmp_path / "p.jsonl")
    assert (page.title, page.paragraphs[0].text) == ("a\ufffd", "b\ufffd")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b'{"text": "a"}\n{"text": ', "line 2 is not JSON"),
        (lambda: b'[{"text": "a"}]', "line 1 is not an object"),
        (lambda: b'{"body": "a"}', 'line 1: "text": field required'),
        (lambda: gzip.compress(b'{"text": "a"}\n' * 9)[:-9], "cut short"),
        (lambda: gzip.compress(b"a" * 20_000_001), "line 1 is over the limit"),
        (lambda: gzip.compress(b"\n" * 3_000_000), "200 times its size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_list_of_pages_names_the_file_and_the_cause(tmp_path, content, cause):
    (tmp_path / "p.jsonl.gz").write_bytes(content())
    with pytest.raises(InputError, match=f"cannot read .*p.jsonl.gz: .*{cause}"):
        list(read_pages(tmp_path / "p.jsonl.gz"))


def test_a_heading_with_nothing_under_it_is_not_lost():
    assert texts("# The canal opened in 1832\n## Locks\nNine.\n# It closed") == [
        "The canal opened in 1832",
        "Nine.",
        "It closed",
    ]


def test_links_follow_a_page_s_base_address():
    page = b'<html><head><base href="https://b.example/docs/"></head><p>See <a href="locks">the locks</a>.'
    assert page_from_bytes(page, url=URL).paragraphs[0].links[0].url == "https://b.example/docs/locks"
