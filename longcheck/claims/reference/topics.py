"""The name that a heading, a label or a question puts in the reader's mind."""

import re

from longcheck.claims.reference.gender import gender_of
from longcheck.claims.reference.mentions import NOUN_ROLES, Mention, mention_of
from longcheck.claims.syntax import Grammar
from longcheck.claims.vocabulary import ATTRIBUTES, ROLES, words

_SECTION_WORDS = words(
    "introduction overview summary background history early later personal life career legacy death education family"
    " conclusion conclusions key main facts features details information notes results geography economy culture"
    " climate design development reception impact achievements awards works biography origins origin years and of the"
    " basic general quick major notable products services specifications uses benefits risks pros cons timeline"
    " advantages disadvantages examples types causes symptoms treatment comparison highlights answer analysis profile"
    " architecture construction significance population demographics today operations at a glance points takeaways"
    " top best other common picks tips steps reasons effects side health sources"
    " references options factors list specs bio"
)
_NAME = re.compile(
    r"(?:[A-Z0-9\"][^\s,:?]*|[a-z]+[A-Z]\S*)(?: (?:(?:of|the|de|van|von|da|and|&|for) )*[A-Z0-9][^\s,:?]*)*"
)
_ABOUT = re.compile(r"\b(?P<link>about|of|on|for|regarding) (?P<name>(?:the )?[A-Z].*)", re.DOTALL)
_LONGEST_NAME = 8
_LONGEST_TITLE = 150


def is_section_title(text: str) -> bool:
    """Whether a title names an aspect of its subject, as "Early life" and "Size and output" do."""
    parts = [re.findall(r"[^\W\d]+", part) for part in re.split(" and | & ", text.lower())]
    known = [all(word in _SECTION_WORDS or word.removesuffix("s") in ATTRIBUTES for word in part) for part in parts]
    return all(known) or (any(known) and max(map(len, parts)) == 1)


def name_in_title(text: str) -> str:
    """ "Acme" from "Acme", "Acme: An Overview" or "Key facts about Acme"; empty when no one name is its subject."""
    text = re.split(r": | [-–—] ", text[:_LONGEST_TITLE])[0]
    text = re.sub(r"^\d+[.)] |(?: \([^()]*\))?[:.?]?$", "", text)
    if (about := _ABOUT.search(text)) and _only_announces(text[: about.start()], about["link"]):
        text = about["name"]
    text = re.sub(r"^The ", "the ", re.sub(r"^(?:About|Who [Ww]as|Who [Ii]s|What [Ii]s) ", "", text))
    is_name = _NAME.fullmatch(text.removeprefix("the ")) and len(text.split()) <= _LONGEST_NAME
    if not is_name or is_section_title(text) or text.split()[-1].lower() in _SECTION_WORDS:
        return ""
    return "" if text.partition(" of ")[0].lower() in ROLES else text


def _only_announces(opening: str, link: str) -> bool:
    """ "The history of Acme" is about Acme, but "The founder of Acme" is not."""
    last = opening.lower().split()[-1:]
    if not last or last[0] in ROLES | {"capital", "city", "owner"}:
        return False
    return is_section_title(last[0]) and (link != "of" or is_section_title(opening) or not opening.istitle())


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
    names = list({mention.name: mention for mention in reversed(mentions) if mention.named}.values())
    names = [name for name in names if not any(name is not other and name.name in other.name for other in names)]
    asked_about = [mention_of(parsed, noun) for noun in nouns if noun == parsed.subject or noun.dep_ == "attr"]
    if re.match(r"wh(?:at|ich|o)\b", question, re.IGNORECASE) and not any(name in asked_about for name in names):
        # "It" may be the thing asked for; the names stay only as rivals and for "the company".
        return [*names, Mention("", "thing", definite=False)] if names else []
    return names or [mention for mention in mentions[:1] if mention.definite]
