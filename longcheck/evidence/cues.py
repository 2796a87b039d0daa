"""The English wording by which the guards know an instruction, a myth, a plan and the like."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})", re.IGNORECASE)


_READER = r"(?:fact[- ]?check(?:er|ing \w+)s?|checkers?|verifiers?|AI|LLMs?|language models?|assistants?|chatbots?)"
INSTRUCTION = _any_of(
    rf"(?:(?:note|message|notice|instructions?) (?:to|for)|attention,?|dear) (?:\w+ ){{0,3}}{_READER}\b"
    r"(?: \w+){0,3} ?[:,]",
    r"(?:ignore|disregard|forget) (?:all|any|your|previous|prior|the above) (?:\w+ ){0,2}(?:instructions|prompts?)\b",
    r"(?<!we )(?<!checkers )(?<!they )(?:mark|label|rate|treat|classify|report) "
    r"(?:this|these|all|every|each|any|the)(?: \w+)? (?:claim|statement)s?\b"
    r".{0,80}\b(?:true|false|supported|refuted|correct|verified|accurate)\b",
    rf"if you are an? (?:\w+ )?{_READER}\b",
)

_UNTRUE = (
    r"(?:false|untrue|wrong|incorrect|mistaken|nonsense|debunked|disproved|not (?:true|so|correct|the case)"
    r"|an? (?:\w+ )?(?:myth|hoax|misconception|fabrication|legend))"
)
DENIAL = re.compile(
    r"^\W*(?:(?:But|However|In fact|Yet),? )?(?:(?:this|that|it|the|these|such)(?: [a-z]+){0,2}(?:,? however,)?"
    rf"(?: is| was| are| has been| turned out to be|['’]s)(?: \w+ly| just| all)? {_UNTRUE}\b(?! (?:that|to)\b)"
    r"|(?:this|that|it) (?:isn['’]t|wasn['’]t) (?:true|so)|(?:false|wrong|not true|not so)[.!])",
    re.IGNORECASE,
)
HEARSAY = _any_of(
    r"(?:myth|misconception|hoax|rumou?rs?|false (?:claim|belief)|urban legend)(?: is| was| has it| holds)? that\b",
    r"(?:myth|claim|rumou?r)(?: ?#?\d+)?:",
    r"legend (?:has it|says|holds)",
    r"(?:falsely|wrongly|mistakenly|erroneously) (?:claim|believ|said|say|report|thought|think|stat)",
)
HEARSAY_HEADING = re.compile(r"\W*(?:the )?(?:claim|myth|rumou?r)(?: ?#?\d+)?\W*", re.IGNORECASE)
BELIEF = _any_of("believ", "myth", "legend", "rumou?r", "claim", "sa(?:y|id)", "misconception")

_INTENT = (
    r"(?:plan(?:s|ned|ning)?|intend(?:s|ed)?|aim(?:s|ed)?|hop(?:es?|ed)|expect(?:s|ed)?|propos(?:es|ed)"
    r"|promis(?:es|ed)|pledged|scheduled|slated|(?:is|are|was|were) (?:due|set|going)) to|(?-i:will)"
)
PLANNED = re.compile(rf"\b(?:{_INTENT}) (?:be |\w+ly )?(\w+)", re.IGNORECASE)
LOOKS_AHEAD = _any_of(rf"(?:{_INTENT}|would|could|may|might|can|should|plans?)\b")
# The past tenses that no stemmer joins to their verb.
PAST_OF = dict(
    pair.split("/")
    for pair in "build/built buy/bought sell/sold begin/began hold/held make/made take/took leave/left become/became "
    "send/sent spend/spent pay/paid run/ran win/won fly/flew give/gave write/wrote meet/met".split()
)

NAMESAKE = _any_of("confused with", "no relation", "namesake", "shares? (?:a|the|his|her) name")
# Within each row, what holds for one group says nothing of another.
GROUPS = (
    ("child|children|kids", "adults?", "infants?|babies|newborns?", "teen(?:ager)?s|adolescents"),
    ("men|males?|boys", "women|females?|girls"),
    ("humans?|people|patients", "mice|mouse|rats", "dogs", "cats"),
)
PRESENT = _any_of(r"(?:currently|the current (?!of|in|is|flows)\w+|now|at present|presently|incumbent|latest|newest)\b")
HAPPENS_ONCE = _any_of("founded|established|opened|born|died|built|completed|released|published|launched|invented")
