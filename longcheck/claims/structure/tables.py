"""A table cell is a claim about its row and its column."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from longcheck.claims.collector import ClaimCollector
from longcheck.claims.draft import Draft, joined
from longcheck.claims.prose import Prose, prose_of
from longcheck.claims.structure.attributes import attribute_claim, is_attribute
from longcheck.claims.structure.lead_ins import LeadIn
from longcheck.records import Block
from longcheck.text.values.scales import scale_in, scaled

_BLANK = re.compile(r"[-–—?.\s]*|n/?a|tbd|unknown", re.IGNORECASE)
_COUNTER = re.compile(r"#|no\.?|rank(?:ing)?|position|序号|排名", re.IGNORECASE)
_ATTRIBUTES = re.compile(
    r"(?:features?|attributes?|propert(?:y|ies)|aspects?|specs?|specifications?|metrics?|criteri(?:a|on)|fields?"
    r"|characteristics?|parameters?|facts?)",
    re.IGNORECASE,
)
_VALUES = re.compile(r"values?|details?|description|information|info|data|", re.IGNORECASE)
_TIME = re.compile(r"year|date|season|quarter|month", re.IGNORECASE)
# A name is copied into every cell of its row or column.
_LONGEST_NAME = 200


def read_table(collector: ClaimCollector, cells: Sequence[Block], lead_in: LeadIn, caption: str) -> None:
    rows = [[prose_of(cell) for cell in row] for _, row in groupby(cells, key=lambda cell: (cell.cell or (0, 0))[0])]
    header, *body = rows
    names = [cell.text[:_LONGEST_NAME] for cell in header]
    for cell in header:
        if cell.text:
            collector.skip(cell.span, "table header")
    key = 1 if len(names) > 2 and _COUNTER.fullmatch(names[0]) else 0
    scale = scale_in(names[0]) or scale_in(caption[-_LONGEST_NAME:])
    labels = [row[0].text for row in body]
    sideways = bool(_ATTRIBUTES.fullmatch(names[0])) or (
        not is_attribute(names[-1]) and 2 * sum(map(is_attribute, labels)) > len(labels)
    )
    for row in body:
        alone = sum(not _BLANK.fullmatch(cell.text) for cell in row) == 1
        name = row[key].text[:_LONGEST_NAME] if key < len(row) else ""
        for column, cell in enumerate(row):
            heading = names[column] if column < len(names) else ""
            read = partial(_read_cell, collector, cell, scaled(cell.text, heading, name, scale))
            if _BLANK.fullmatch(cell.text):
                if cell.text:
                    collector.skip(cell.span, "no statement")
            elif heading == "#" or (column == key and not (alone and (len(names) == 1 or len(cell.text.split()) > 3))):
                collector.skip(cell.span, "table header")
            elif column == key:
                read(heading, "", lead_in)
            elif sideways:
                read(lead_in.subject if _VALUES.fullmatch(heading) else heading, name, lead_in)
            elif _TIME.fullmatch(names[key]):
                dated = LeadIn(scope=f"{lead_in.scope} {names[key]} {name}:".strip(), citations=lead_in.citations)
                read(lead_in.subject, heading, dated)
            else:
                subject = f"{names[key]} {name}".strip() if name.isdigit() else name
                read(subject, "" if _VALUES.fullmatch(heading) else heading, lead_in)


def _read_cell(collector: ClaimCollector, cell: Prose, in_full: str, subject: str, label: str, lead_in: LeadIn) -> None:
    """`in_full` is the cell with its table's scale."""
    for sentence in cell.sentences() or [cell]:
        value = Draft.of(sentence.text).trimmed() or Draft.of(sentence.text)
        if in_full != cell.text:
            value = value.replaced(0, len(value), in_full)
        if len(value.text.split()) > 4 and collector.grammar.is_clause(value.text):
            draft = joined(", ".join(filter(None, (subject, label))) + ":", value)
        else:
            draft = attribute_claim(subject, label, value)
        collector.state(sentence, draft, scope=lead_in.scope, cited=lead_in.citations, split=False)
