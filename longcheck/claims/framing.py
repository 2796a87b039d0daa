"""Words that tie a sentence to its conversation and say nothing of the world: "However,", "It is worth noting that"."""

import re

from longcheck.claims.draft import Draft

_CONNECTIVES = (
    "however|moreover|furthermore|additionally|in addition|also|besides|therefore|thus|hence|consequently|as a result"
    "|for example|for instance|in fact|indeed|actually|of course|overall|in summary|in short|in conclusion|to sum up"
    "|to summari[sz]e|in other words|in contrast|by contrast|conversely|on the other hand|similarly|likewise|meanwhile"
    "|nevertheless|nonetheless|still|that said|that being said|finally|lastly|firstly"
    "|secondly|thirdly|first|second|third"
    "|interestingly|notably|importantly|surprisingly|unfortunately|fortunately|sadly"
    "|specifically|in particular|ultimately"
    "|yes|no|sure|certainly|absolutely|well|okay|ok|so|and|but|yet|hello|hi|sorry|by the way|to answer your question"
    "|you(?:'re| are) (?:absolutely )?(?:right|correct)"
    "|(?:great|good|excellent) question|as you (?:may |might )?know|as (?:mentioned|noted)(?: above| earlier| before)?"
)
_GIVEN = "provided|given|above|retrieved|available|supplied|reference|structured"
_NUMBERED = (
    r"(?:passage|document|doc|context|source|excerpt)s? ?#?\d{1,3}"
    r"(?:(?:,? and|,| ?[&-]) ?(?:passage |document )?\d{1,3})*"
)
_OWN_SOURCES = (
    r"(?:(?:some of )?(?:the|my|our) (?:\w+ ){0,2}(?:search(?:es| results?)?|knowledge|training data)"
    r"(?: (?:that )?I found)?"
    rf"|(?:the )?(?:(?:{_GIVEN}) )+(?:text|context|passage|information|data|document|source|article)s?(?: provided)?"
    rf"|the (?:text|information|data|article) (?:{_GIVEN})(?: in (?:the passages?|{_NUMBERED}))?"
    rf"|the(?:se)? (?:\w+ )?(?:passages?|context|documents)(?: (?:{_GIVEN}))?|{_NUMBERED})(?: in (?:the )?JSON format)?"
)
_TELLS = "(?:also )?(?:say|state|mention|note|explain|indicate|suggest|show|confirm|report|add)s?"
CONTEXT_MARKER = re.compile(
    rf"[(\[](?:(?:as )?(?:mentioned|stated|described) in |see |from |sources?: |according to )?{_NUMBERED}[)\]]",
    re.IGNORECASE,
)
"""A citation of one of the answer's contexts, such as "(Document 1)"."""
_FRAME = re.compile(
    rf"(?:(?:{_CONNECTIVES})(?:,| [-–—]|—|(?<=question):) ?|(?:but|and|yet|also) (?=\w)"
    rf"|(?:according to|based on)(?: (?:{_OWN_SOURCES}))?(?: and)?, "
    rf"|(?:from|in|as (?:stated|mentioned|described|noted) in) {_OWN_SOURCES}, |{_NUMBERED}: "
    rf"|{_OWN_SOURCES} {_TELLS}(?: that |: | (?=(?:the|it|you|they|there|an?) \w+ (?:is|are|was|were|has|have|can)\b))"
    r"|as of my (?:last |latest )?(?:knowledge|training|update)[^,]{0,50}, "
    r"|as an? (?:ai|(?:ai |large )?language model)(?: assistant| model)?, "
    r"|(?:it(?: is|'s) (?:also )?(?:important|worth|interesting) (?:to )?(?:not|mention|remember)\w*|it should be noted"
    r"|(?:please )?(?:note|remember|keep in mind|bear in mind|be aware)|did you know|I can (?:tell you|confirm)"
    r"|we can (?:see|conclude)|it can be concluded|I (?:found|should (?:note|mention|point out))) that "
    r"|the answer to (?:the|your|this) question is(?::| that) "
    r'|(?:the|my) (?:answer|response)(?: to the question "[^"]{1,200}")? (?:is|would be): (?="?(?:I|unable)\b)'
    r"|(?:note|fun fact|answer|short answer|summary|tl;dr|conclusion|important|bottom line|step \d+): "
    r"|[•·▪►→✓✔✅☑⭐★*]+ ?)+",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    rf"(?:, based on|,? according to|,? as (?:stated|mentioned|described|noted) in) {_OWN_SOURCES}$", re.IGNORECASE
)
_SECOND_TELLING = re.compile(
    rf"(?:(?<=, and )|(?<=, while )|(?<=, whereas )|(?<=, but )){_OWN_SOURCES} {_TELLS} that ", re.IGNORECASE
)
_INSERTED = re.compile(r", (?:however|for example|for instance|on the other hand|in contrast|therefore|in fact),(?= )")


def is_frame(text: str) -> bool:
    """Whether nothing is left of it without its frame, as of "Based on the provided passages" or "Passage 1"."""
    return any(_FRAME.fullmatch(text + joint) for joint in (", ", ": "))


def without_frame(draft: Draft) -> Draft:
    if (frame := _FRAME.match(draft.text)) and frame.end() < len(draft):
        rest = draft[frame.end() :]
        # "And Then There Were None" is a title.
        if not (frame[0].lower() in ("and ", "but ", "yet ") and re.match(r"[A-Z]\w* [A-Z]\w* [A-Z]", rest.text)):
            told = "did you know" in frame[0].lower() and rest.text.endswith("?")
            draft = rest[:-1] if told else rest
    if trailing := _TRAILING.search(draft.text):
        draft = draft[: trailing.start()]
    if telling := _SECOND_TELLING.search(draft.text):
        draft = draft[: telling.start()] + draft[telling.end() :]
    if inserted := _INSERTED.search(draft.text):
        before = draft[: inserted.start()]
        keeps_comma = re.match(r"(?i:in|on|at|by|for|with|after|before|if|when|while|during|since) ", before.text)
        draft = before + draft[inserted.end() - bool(keeps_comma) :]
    return draft
