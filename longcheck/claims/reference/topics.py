"""The name that a heading, a label or a question puts in the reader's mind."""

import re

from longcheck.claims.reference.gender import gender_of
from longcheck.claims.reference.mentions import NOUN_ROLES, Mention, mention_of
from longcheck.claims.syntax import Grammar
from longcheck.claims.vocabulary import ATTRIBUTES, words

_SECTION_WORDS = words(
    "introduction overview summary background history early later personal life career legacy death education family"
    " conclusion conclusions key main facts features details information notes results geography economy culture"
    " climate design development reception impact achievements awards works biography origins origin years and of the"
    " basic general quick major notable products services specifications uses benefits risks pros cons timeline"
    " advantages disadvantages examples types causes symptoms treatment comparison highlights answer analysis profile"
    " architecture construction significance population demographics today operations at a glance points takeaways"
    " top best other common picks tips steps reasons effects side health sources references options factors list"
)
_NAME = re.compile(
    r"(?:[A-Z0-9\"][^\s,:?]*|[a-z]+[A-Z]\S*)(?: (?:(?:of|the|de|van|von|da|and|&|for) )*[A-Z0-9][^\s,:?]*)*"
)
_ABOUT = re.compile(r"\b(?:about|of|on|for|regarding) (?P<name>(?:the )?[A-Z].*)", re.DOTALL)
_LONGEST_NAME = 8


def is_section_title(text: str) -> bool:
    found = re.findall(r"[^\W\d]+", text.lower())
    return all(word in _SECTION_WORDS or word.removesuffix("s") in ATTRIBUTES for word in found)


def name_in_title(text: str) -> str:
    """ "Acme" from "Acme", "Acme: An Overview" or "Key facts about Acme"; empty when no one name is its subject."""
    text = re.sub(r"^\d+[.)] |(?: \([^()]*\))?[:.?]?$", "", text.partition(": ")[0].partition(" - ")[0])
    about = _ABOUT.search(text)
    if about and (is_section_title(text[: about.start()]) or not _NAME.fullmatch(text)):
        text = about["name"]
    text = re.sub(r"^(?:About|Who [Ww]as|Who [Ii]s|What [Ii]s) ", "", text)
    text = re.sub(r"^The ", "the ", text)
    is_name = _NAME.fullmatch(text.removeprefix("the ")) and len(text.split()) <= _LONGEST_NAME
    return text if is_name and not is_section_title(text) and text.split()[-1].lower() not in _SECTION_WORDS else ""


def mention_of_name(name: str, grammar: Grammar) -> Mention:
    parsed = grammar.parse(f"We read about {name}")
    noun = parsed and next((token for token in parsed.doc if token.dep_ == "pobj"), None)
    mention = (parsed and noun and mention_of(parsed, noun)) or Mention(
        name, "unknown", gender=gender_of(name.split()[0])
    )
    mention.name, mention.named, mention.definite, mention.relational = name, True, True, False
    return mention


def mentions_in_question(question: str, grammar: Grammar) -> list[Mention]:
    """The names in a question. "Who founded Acme?" is answered about someone else, so Acme is only a thing."""
    parsed = grammar.parse(question.rstrip("?. "))
    if parsed is None:
        return []
    nouns = [token for token in parsed.doc if token.dep_ in NOUN_ROLES]
    mentions = [mention for noun in nouns if (mention := mention_of(parsed, noun))]
    names = [mention for mention in mentions if mention.named]
    names = [name for name in names if not any(name is not other and name.name in other.name for other in names)]
    asked_about = [mention_of(parsed, noun) for noun in nouns if noun == parsed.subject or noun.dep_ == "attr"]
    if re.match(r"wh(?:at|ich|o)\b", question, re.IGNORECASE) and not any(name in asked_about for name in names):
        # "It" may be the thing asked for; the names stay only as rivals and for "the company".
        return [*names, Mention("", "thing", definite=False)] if names else []
    return names or [mention for mention in mentions[:1] if mention.definite]
