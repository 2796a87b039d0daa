import re
import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longcheck.documents.markdown import parse_markdown
from longcheck.errors import InputError

PROSE = (
    "The Wendle Canal opened in 1832. It was dug by Ilsa Marrowby and Tomas Marrowby for the Pellamy Slate Company, "
    "a well-known firm. Dr. Maren Oskel dates its last lock to 1841.[1] Barges used it until 1932. The towpath is "
    "now part of the Velmouth Coast Path."
)


def texts(text):
    return [block.text for block in parse_markdown(text).blocks]


def citations(text):
    return [(run.text, run.url) for run in parse_markdown(text).blocks[0].runs if "citation" in run.styles]


def test_blocks_have_their_kind_depth_and_number():
    text = "# Canal\n\nIntro.\n\n3. one\n   - inner\n\n   more\n4. two\n\n> quoted\n\n```py\nx = 1\n```\n"
    document = parse_markdown(text)
    assert [(block.kind, block.level, block.number, block.text) for block in document.blocks] == [
        ("heading", 1, None, "Canal"),
        ("paragraph", 0, None, "Intro."),
        ("item", 1, 3, "one"),
        ("item", 2, None, "inner"),
        ("item", 1, None, "more"),
        ("item", 1, 4, "two"),
        ("quote", 0, None, "quoted"),
        ("code", 0, None, "x = 1"),
    ]
    assert (document.title, document.text) == ("Canal", text)


def test_runs_carry_styles_and_links():
    (block,) = parse_markdown("**Bold *both*** `x` [label](https://a.example/p) (https://b.example/A_(b)).").blocks
    assert [(run.text, run.styles, run.url) for run in block.runs if run.styles or run.url] == [
        ("Bold ", ("strong",), None),
        ("both", ("strong", "emphasis"), None),
        ("x", ("code",), None),
        ("label", (), "https://a.example/p"),
        ("https://b.example/A_(b)", (), "https://b.example/A_(b)"),
    ]


def test_cells_keep_their_place_when_empty_escaped_or_surplus():
    blocks = parse_markdown("| a | b |\n|---|---|\n| | x \\| y |\n| 1 | 1 | extra |").blocks
    assert [(block.cell, block.text) for block in blocks] == [
        ((0, 0), "a"), ((0, 1), "b"), ((1, 0), ""), ((1, 1), "x | y"), ((2, 0), "1"), ((2, 1), "1"), ((2, 2), "extra"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "line",
    [
        "1932. That was the year.",
        "42.",
        "It is 2*3*4 metres.",
        "A List<String> holds <name> values.",
        "[Note]: important",
        ">50% of it is slate.",
        "It lies in the range [1, 5].",
        "2**10 is 1024.",
    ],
)
def test_prose_that_looks_like_markup_is_kept(line):
    (block,) = parse_markdown(line).blocks
    assert (block.kind, block.text) == ("paragraph", line)
    assert not any(run.styles for run in block.runs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10<sup>6</sup> m &amp; 1<sup>st</sup><br>CO<sub>2</sub>", ["10^6 m & 1st CO2"]),
        ("<div>\nIt opened in 1832.\n</div>", ["It opened in 1832."]),
        ("**重要：**运河于1832年开通。", ["重要：运河于1832年开通。"]),
        ("A ![photo](a.png) canal<!-- draft -->.", ["A canal."]),
        ("**Founded:** 2009\n**Staff:** 340", ["Founded: 2009", "Staff: 340"]),
        (
            "Headquarters: Calder Sound, in the far north\nStaff: 340",
            ["Headquarters: Calder Sound, in the far north", "Staff: 340"],
        ),
        ("History\nThe canal opened in 1832.", ["History", "The canal opened in 1832."]),
    ],
)
def test_text_is_what_a_reader_sees(text, expected):
    assert texts(text) == expected


def test_typed_bullets_make_a_list():
    assert [block.kind for block in parse_markdown("It exports:\n• slate\n•\teel").blocks] == [
        "paragraph",
        "item",
        "item",
    ]


def test_indented_prose_is_prose_but_indented_code_and_front_matter_are_code():
    text = "---\ntitle: Canal\n---\n\n\tThe canal opened in 1832.\n\n    x = load(1)\n    print(x)\n"
    assert [block.kind for block in parse_markdown(text).blocks] == ["code", "paragraph", "code"]


@pytest.mark.parametrize("nested", ["".join(f"{'  ' * n}- level\n" for n in range(200)), ">" * 500 + " deep\n"])
def test_deep_nesting_loses_nothing(nested):
    found = texts(nested + "\nThe end.")
    assert found[-1] == "The end."
    assert re.findall(r"\w+", " ".join(found[:-1])) == re.findall(r"\w+", nested)


@pytest.mark.parametrize("marker", ["[2]", "[^2]", "[^2^]", "【2†source】", "[[2]]", "[Source 2]"])
@pytest.mark.parametrize(
    "sources",
    [
        '[2]: https://b.example/ "Title"',
        "[^2]: https://b.example/",
        "[^2^]: See the [register](https://b.example/).",
        "[1] One https://a.example/\n[2] Two https://b.example/",
        "**Sources:**\n1. [One](https://a.example/)\n2. Two: <https://b.example/>",
        "## References\n\n- https://a.example/\n- https://b.example/",
        "Sources:\n1. https://a.example/\n2. https://b.example/",
    ],
)
def test_markers_resolve_from_any_source_list(marker, sources):
    assert citations(f"It opened in 1932.{marker} It closed.\n\n{sources}") == [(marker, "https://b.example/")]


def test_adjacent_markers_stay_apart_and_unknown_ones_have_no_url():
    assert citations("It opened[1][3].\n\n[3]: https://c.example/") == [("[1]", None), ("[3]", "https://c.example/")]


def test_a_marker_may_name_several_sources():
    sources = "".join(f"[{n}]: https://{n}.example/\n" for n in range(1, 5))
    assert [url for _, url in citations(f"It opened [1-3].\n\n{sources}")] == [f"https://{n}.example/" for n in "123"]


@pytest.mark.parametrize("link", ["[1](https://a.example/)", "[[1]](https://a.example/)", "[^1^](https://a.example/)"])
def test_a_numbered_link_is_a_marker(link):
    assert [url for _, url in citations(f"It opened{link}.")] == ["https://a.example/"]


def test_a_source_entry_is_no_prose_but_a_footnote_is():
    _, entry, note = parse_markdown(
        "It opened.[1][^a]\n\n[1] Canal history https://a.example/\n\n[^a]: It rained."
    ).blocks
    assert all("citation" in run.styles for run in entry.runs)
    assert "".join(run.text for run in note.runs if "citation" not in run.styles) == " It rained."


def test_a_sentence_that_opens_with_a_marker_is_no_source_entry():
    (block,) = parse_markdown("[1] says that the canal opened in 1832.").blocks
    assert [run.text for run in block.runs if not run.styles] == [" says that the canal opened in 1832."]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("prefix", ["", "> ", "- "])
def test_hard_wraps_read_like_the_clean_text(newline, prefix):
    for width in range(36, 120):
        lines = textwrap.wrap(PROSE, width, initial_indent=prefix, subsequent_indent=prefix.replace("-", " "))
        assert texts(newline.join(lines)) == [PROSE], width


def test_wrapped_chinese_gains_no_spaces():
    chinese = "文德尔运河于1832年开通，全长三十七公里。它由马罗比姐弟为佩拉米石板公司开凿，驳船一直使用到上世纪。"
    assert texts("\n".join(textwrap.wrap(chinese, 20))) == [chinese]


def test_invisible_differences_read_like_the_clean_text():
    assert texts("\ufeff#\u00a0Canal\r\n\r\n-\u00a0It is 37\u202fkm  lo\u00adng.\u200b") == [
        "Canal",
        "It is 37 km long.",
    ]


def test_text_over_the_limit_is_refused():
    with pytest.raises(InputError, match="2,000,000 characters"):
        parse_markdown("a" * 2_000_001)


MARKUP = [
    "\n", "\n\n", "\r\n", "\r", " ", "  ", "\t", "\u00a0", "\x00", "\ufeff", "\u2028", "*", "**", "_", "`", "```",
    "# ", "> ", "- ", "1. ", "1932.", "|", "\\|", "\n|-|-|\n", "\\", "[", "]", "[1]", "[^2^]", "【3†source】", "](/a)",
    "<", ">", "<b>", "</b>", "<br>", "&amp;", "<https://a.example/%41>", "https://a.example/", "===", "😀", "运河",
    "same", ".", "•", "!",
]  # fmt: skip


@settings(max_examples=400)
@given(st.lists(st.sampled_from(MARKUP) | st.text(max_size=2), max_size=25).map("".join))
def test_every_run_stands_at_its_span(text):
    document = parse_markdown(text)
    assert document.text == text
    assert all(a.span[1] <= b.span[0] for a, b in pairwise(document.blocks))
    for block in document.blocks:
        edges = [block.span[0], *(at for run in block.runs for at in run.span), block.span[1]]
        assert edges == sorted(edges)
        assert edges[-1] <= len(text)
        for run in block.runs:
            source = text[slice(*run.span)]
            if len(run.text) == 1 and (source[0] in "&\\<" or "\n" in source or "\r" in source):
                continue
            assert re.sub(r"[\s\x00]", " ", source) == re.sub(r"[\s\x00]", " ", run.text)


@settings(max_examples=400)
@given(st.lists(st.sampled_from([mark for mark in MARKUP if mark not in ("```", "`", "!")]), max_size=20))
def test_no_word_is_lost_or_doubled(marks):
    text = "".join(f"{mark} w{number}w " for number, mark in enumerate(marks))
    assert re.findall(r"w\d+w", " ".join(texts(text))) == re.findall(r"w\d+w", text)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("```markdown\n# Canal\n\nIt opened.\n```\n", ["heading", "paragraph"]),
        ("```\nIt opened in 1832.\n```", ["paragraph"]),
        ("```\nx = load(1)\n```", ["code"]),
        ("```python\n# It opened in 1832.\n```", ["code"]),
        ("```\nls\n```\nIt opened.\n```\npwd\n```", ["code", "paragraph", "code"]),
    ],
)
def test_a_fence_around_a_whole_answer_does_not_make_it_code(text, kinds):
    assert [block.kind for block in parse_markdown(text).blocks] == kinds


def test_terminal_colours_are_left_out():
    assert texts("It \x1b[1;32mopened\x1b[0m.") == ["It opened."]


def test_the_first_of_several_sections_is_no_title():
    assert [parse_markdown(f"{mark} Canal\n\nText.\n\n## Locks").title for mark in ("#", "##")] == ["Canal", ""]
