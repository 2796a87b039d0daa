"""Reports made by construction, about places that do not exist."""

from longcheck.documents.markdown import parse_markdown
from longcheck.records import (
    Block,
    CheckedClaim,
    Citation,
    Counts,
    Difference,
    Evidence,
    Failure,
    Reference,
    Report,
    Run,
    Skipped,
    Step,
    Usage,
)
from longcheck.report.score import score_of

HOSTILE = "<script>window.hacked=1</script><img src=x onerror='window.hacked=1'>\"'></textarea></title>{{7*7}}"

BRIDGE = """\
# The Varn Bridge

Here is a short history. The Varn Bridge opened in 1931 and spans **412 metres** of the river Oster. It was designed \
by Ilse Marrow [1], who had trained in Kessel. I think it is the finest bridge in the country.

## Building it

1. Work began in 1924.
   - The piers are of granite.
   - About 900 people worked on the site.
2. The deck was finished in 1930.

| Bridge | Length | Lanes |
|---|---|---|
| Varn | 412 m | 4 |
| Holm | 230 m | 2 |

> Tolls were dropped in 1968.

See [the city archive](https://archive.example/varn) for more.

[1]: https://news.example/bridges
"""


def span_of(text, words):
    start = text.index(words)
    return start, start + len(words)


def passage(text, stance="supports", marks=(), **fields):
    defaults = {"url": "https://archive.example/varn", "title": "A history of the Varn Bridge", "quality": 0.9}
    return Evidence(text=text, stance=stance, marks=[span_of(text, words) for words in marks], **defaults | fields)


def claim(text, verdict, spans=(), **fields):
    defaults = {
        "supported": {"label": True, "p_true": 0.95, "confidence": 0.93, "basis": "evidence", "stop": "confident"},
        "refuted": {"label": False, "p_true": 0.04, "confidence": 0.91, "basis": "evidence", "stop": "confident"},
        "unverifiable": {"label": True, "p_true": 0.6, "confidence": 0.3, "stop": "repeated_results"},
        "failed": {"error": Failure(code="search", message="The search engine did not answer.")},
    }[verdict]
    if verdict in ("supported", "refuted") and fields.get("basis") != "knowledge":
        defaults["evidence"] = [passage(f"Records show: {text}", "supports" if verdict == "supported" else "refutes")]
    return CheckedClaim(text=text, verdict=verdict, spans=spans, **defaults | fields)


def report_of(text, claims, **fields):
    document, counts = parse_markdown(text), Counts.of(claims)
    defaults = {"title": document.title, "blocks": document.blocks, "calibrated": True, "version": "0.1.0"}
    return Report(
        text=text, score=score_of(counts), complete=not counts.failed, counts=counts, claims=claims, **defaults | fields
    )


def bridge_report(*, complete=True, **fields):
    """One of everything. Claims 1 and 2 share words; 1 and 7 are contradicted, 4 unconfirmed, and 3 is miscited."""

    def at(*phrases):
        return [span_of(BRIDGE, words) for words in phrases]

    opening = "The bridge was opened to traffic on 4 May 1932, a year behind its plan."
    opened = passage(
        opening,
        "refutes",
        marks=["opened", "1932"],
        date="2019-05-04",
        context=f"Floods held up the last stage of the work. {opening} The mayor led the first crossing on foot.",
        references=[Reference(url="https://council.example/minutes", text="Opened 1932.", read=True, attention=0.35)],
        attention=0.72,
        context_attention=0.4,
    )
    ferry = passage(
        "A ferry served the crossing until the bridge was built.",
        "neutral",
        url="https://ferries.example/oster",
        title="Ferries of the Oster",
        quality=0.45,
        context="The river is wide here. A ferry served the crossing until the bridge was built.",
        attention=0.28,
        context_attention=0.15,
    )
    workers = [
        passage("At its height the site employed some 900 people.", marks=["900 people"]),
        passage("No more than 400 ever worked on it.", "refutes", ["400"], url="https://blog.example/v", snippet=True),
    ]
    cited = Citation(marker="[1]", url="https://news.example/bridges", outcome="silent")
    claims = [
        claim(
            "The Varn Bridge opened in 1931.",
            "refuted",
            at("The Varn Bridge opened in 1931"),
            evidence=[opened, ferry],
            difference=Difference(claimed="1931", found="1932"),
            steps=[Step(query="Varn Bridge opened", confidence=0.42), Step(query="Varn opening year", confidence=0.91)],
        ),
        claim(
            "The Varn Bridge spans 412 metres of the river Oster.",
            "supported",
            [(at("The Varn Bridge opened")[0][0], at(" opened")[0][0]), *at("spans **412 metres** of the river Oster")],
        ),
        claim("Ilse Marrow designed it.", "supported", at("It was designed by Ilse Marrow"), citations=[cited]),
        claim("About 900 people worked on the site.", "unverifiable", at("About 900 people worked"), evidence=workers),
        claim("The piers are of granite.", "supported", at("The piers are of granite."), basis="knowledge"),
        claim("The length of Varn is 412 m.", "supported", at("Length", "412 m |")),
        claim("The length of Holm is 230 m.", "refuted", at("Length", "230 m"), correction="Holm is 320 m long."),
        claim("Tolls were dropped in 1968.", "supported" if complete else "failed", at("Tolls were dropped in 1968.")),
    ]
    defaults = {
        "skipped": [Skipped(spans=at("I think it is the finest bridge in the country."), reason="opinion")],
        "question": "Tell me about the Varn Bridge.",
        "usage": Usage(searches=9, pages=4, seconds=3.2),
        "settings": {"threshold": 0.7, "search": ["ddgs"], "graph": True},
        "models": {"nli": "an-encoder"},
    }
    return report_of(BRIDGE, claims, **defaults | fields)


def hostile_report():
    """Markup or a script URL in every field that a document, a page or a model can fill."""
    text = f"`{HOSTILE}` and [a link](javascript:window.hacked=1) and [a file](file:///secret.txt).\n\nA skipped line."
    urls = [
        "javascript:window.hacked=1",
        " JaVa\nScript:window.hacked=1",
        "data:text/html,x",
        f"https://a.example/{HOSTILE}",
    ]
    words = {"title": HOSTILE, "date": HOSTILE, "context": HOSTILE * 2, "attention": 0.2}
    evidence = [
        passage(HOSTILE, "refutes", url=url, references=[Reference(url=url, text=HOSTILE)], **words) for url in urls
    ]
    citations = [
        Citation(marker=HOSTILE, url=url, outcome="unopened", passage=HOSTILE, problem=HOSTILE) for url in urls
    ]
    told = {"reason": HOSTILE, "correction": HOSTILE, "steps": [Step(query=HOSTILE, confidence=0.5)]}
    claims = [
        claim(HOSTILE, "refuted", [(0, 30)], evidence=evidence, citations=citations, **told),
        claim(HOSTILE + "2", "refuted", difference=Difference(claimed=HOSTILE, found=HOSTILE)),
        claim(HOSTILE + "3", "failed", error=Failure(code=HOSTILE, message=HOSTILE)),
    ]
    # Markdown refuses such links by itself, but HTML and DOCX files hand them on.
    runs = [Run(span=span_of(text, "a link"), text="a link", url=url) for url in [*urls, "file:///secret.txt"]]
    blocks = [*parse_markdown(text).blocks, Block(kind="paragraph", span=runs[0].span, runs=runs)]
    skipped = [Skipped(spans=[span_of(text, "A skipped line.")], reason=HOSTILE)]
    named = {"settings": {HOSTILE: [HOSTILE], "map": {HOSTILE: 1}}, "models": {HOSTILE: HOSTILE}, "version": HOSTILE}
    return report_of(
        text, claims, title=HOSTILE, question=HOSTILE, warnings=[HOSTILE], skipped=skipped, blocks=blocks, **named
    )


def long_report(size):
    """`size` claims in sections. Every 13th is contradicted, and every other 7th unconfirmed."""
    text, claims = "# Lighthouses of the Oster coast", []
    for number in range(1, size + 1):
        text += f"\n\n## District {number // 40 + 1}\n\n" if number % 40 == 1 else "\n\n" if number % 5 == 1 else " "
        sentence = f"Lighthouse {number} was first lit in {1800 + number % 170}."
        verdict = "refuted" if number % 13 == 0 else "unverifiable" if number % 7 == 0 else "supported"
        claims.append(claim(sentence, verdict, [(len(text), len(text) + len(sentence))]))
        text += sentence
    return report_of(text, claims)
