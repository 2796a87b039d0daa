"""Pointing a marker such as "(Document 1)" at the context that it names."""

import re
from collections.abc import Iterator, Sequence

from longcheck.claims.framing import CONTEXT_MARKER
from longcheck.records import Citation, Extraction


def with_cited_contexts(extraction: Extraction, urls: Sequence[str]) -> Extraction:
    """`urls` are those of the contexts, which an answer counts from 1."""
    claims = tuple(
        claim.model_copy(
            update={"citations": tuple(each for cited in claim.citations for each in _pointed(cited, urls))}
        )
        for claim in extraction.claims
    )
    return extraction.model_copy(update={"claims": claims})


def _pointed(citation: Citation, urls: Sequence[str]) -> Iterator[Citation]:
    names_a_context = not citation.url and CONTEXT_MARKER.fullmatch(citation.marker)
    numbers = [int(number) for number in re.findall(r"\d+", citation.marker)] if names_a_context else []
    named = [citation.model_copy(update={"url": urls[number - 1]}) for number in numbers if 0 < number <= len(urls)]
    yield from named or [citation]
