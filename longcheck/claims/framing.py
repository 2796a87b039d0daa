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
_OWN_SOURCES = (
    r"(?:some of )?(?:the|my|our) (?:\w+ ){0,2}(?:search(?:es| results?)?|knowledge"
    r"|training data)(?: (?:that )?I found)?"
    r"|the (?:(?:provided|given|reference) (?:text|context|passage|information)|(?:text|context|information) provided)"
)
_FRAME = re.compile(
    rf"(?:(?:{_CONNECTIVES})(?:,| [-–—]|—|(?<=question):) ?|(?:but|and|yet|also) (?=\w)"
    rf"|(?:according to|based on)(?: (?:{_OWN_SOURCES}))?(?: and)?, "
    r"|as of my (?:last |latest )?(?:knowledge|training|update)[^,]{0,50}, "
    r"|as an? (?:ai|(?:ai |large )?language model)(?: assistant| model)?, "
    r"|(?:it(?: is|'s) (?:also )?(?:important|worth|interesting) (?:to )?(?:not|mention|remember)\w*|it should be noted"
    r"|(?:please )?(?:note|remember|keep in mind|bear in mind|be aware)|did you know|I can (?:tell you|confirm)"
    r"|I (?:found|should (?:note|mention|point out))) that "
    r"|(?:note|fun fact|answer|short answer|summary|tl;dr|conclusion|important|bottom line|step \d+): "
    r"|[•·▪►→✓✔✅☑⭐★*]+ ?)+",
    re.IGNORECASE,
)
_INSERTED = re.compile(r", (?:however|for example|for instance|on the other hand|in contrast|therefore|in fact),(?= )")


def without_frame(draft: Draft) -> Draft:
    if (frame := _FRAME.match(draft.text)) and frame.end() < len(draft):
        rest = draft[frame.end() :]
        # "And Then There Were None" is a title.
        if not (frame[0].lower() in ("and ", "but ", "yet ") and rest.text.istitle()):
            told = "did you know" in frame[0].lower() and rest.text.endswith("?")
            draft = rest[:-1] if told else rest
    if inserted := _INSERTED.search(draft.text):
        before = draft[: inserted.start()]
        keeps_comma = re.match(r"(?i:in|on|at|by|for|with|after|before|if|when|while|during|since) ", before.text)
        draft = before + draft[inserted.end() - bool(keeps_comma) :]
    return draft
