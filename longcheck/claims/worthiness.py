"""Which sentences make no checkable claim. A skipped fact would look approved, so a doubtful sentence is checked."""

from __future__ import annotations

import re

from longcheck.claims.syntax import FINITE, SUBJECTS, Grammar, Parsed, child


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE)


_PLEASANTRY = _pattern(
    r"(?:hello|hi|hey|greetings|good (?:morning|afternoon|evening))(?: there| everyone| again)?$",
    r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|yes|no|great|no problem"
    r"|cheers|enjoy|good luck|it depends|sorry)$",
    r"(?:(?:that|this)(?: is|'s) |what )?(?:an? )?(?:\w+,? ){1,4}question$",
    r"(?:thanks|thank you)(?: (?:so|very) much| again)?(?:$|,| for )",
    r"(?:you(?:'re| are) (?:very )?(?:welcome|(?:absolutely )?(?:right|correct))|(?:best|kind) regards|happy \w+ing)$",
    r"(?:I(?:'m| am|'d be| would be|'ll be) )?(?:more than |always )?(?:happy|glad|here"
    r"|delighted) (?:to|you|I could)\b",
    r"(?:I )?hope (?:this|that|these|it|you)\b|have (?:a (?:great|nice|good|wonderful)|fun\b)",
    r"(?:if you .{0,200})?(?:\blet me know|feel free to|(?:don't|do not) hesitate to|just ask)\b",
    r"(?:this is|I am|I'm) (?:Bing|Copilot|ChatGPT|Claude|Gemini|an AI\b)",
    r"(?:let me|let's|let us|I(?: will|'ll| can))(?: \w+){0,2} (?:explain|help|look|give"
    r"|provide|summari[sz]e|break|explore"
    r"|dive|walk|start|begin|share|outline|offer|go|answer|describe|tell|do my best)\b(?!.*\bthat\b)",
    r"(?:these|those) are (?:just|only) (?:some|a few)\b\D*$",
    r"(?:你好|您好|好的|当然|当然可以|谢谢)$|希望.{0,20}帮助$|如果?(?:您|你)?还?有.{0,30}(?:告诉我|提问|问我)$",
)
_REFUSAL = _pattern(
    r"I(?:'m| am) (?:\w+ )?(?:sorry|afraid I|unable|not (?:able|sure|aware|certain"
    r"|familiar))\b|I apologi[sz]e|my apolog",
    r"I (?:do not|don't|did not|didn't) (?:have (?:\w+ ){0,4}(?:information|access|knowledge|data|details|opinions?"
    r"|ability|answer|records?|context|experiences?)|know|understand|find)\b",
    r"I (?:cannot|can't|can not|could not|couldn't|won't|will not|(?:was|wasn't) (?:not |un)?able to) (?:\w+ )?"
    r"(?:help|assist|provide|answer|find|verify|confirm|give|tell|say|access|browse|comply"
    r"|share|do|offer|predict|fulfil)",
    r"I have no (?:\w+ )?(?:information|knowledge|access|way)|my (?:knowledge"
    r"|training)(?: data)? (?:is|was|only|cut|ends)",
    r"there is (?:no|not enough) (?:\w+ )?information (?:available|provided|given)\b",
    r"my (?:responses?|answers?|information) (?:is|are|may)\b",
    r"很?抱歉|对不起|我(?:无法|不能|不知道)",
)
_ANNOUNCEMENT = _pattern(
    r"(?:here(?: is|'s| are)|below (?:is|are)) (?:an?|some|the|my|what|how|several|\d+|two|three|four|five)\b[^:]*$"
)
_ADVICE = _pattern(
    r"you(?: should| ought to|'d better| (?:may|might|will|'ll) (?:also )?(?:want|wish|like|enjoy|consider))\b",
    r"you (?:can|could) (?:also |always |then )?(?:try|consider|check|consult|ask|encourage|contact)\b",
    r"(?:I|we)(?: would|'d)? (?:\w+ly )?(?:recommend|suggest|advise|encourage you|urge you)\b",
    r"it(?: is|'s| would be| may be) (?:always |also )?(?:best|wise|advisable|a good idea|important) to\b",
    r"please |(?:be|make) sure |don't forget |remember to |(?:建议您|建议你|请)",
)
_STANCE = _pattern(
    r"(?:in my (?:\w+ )?(?:opinion|view)|personally|to me|for me|if you ask me|I (?:\w+ly )?(?:think|believe|feel|find)"
    r"|I(?: would|'d) say)\b"
)
_LIKING = _pattern(
    r"I (?:\w+ly )?(?:love|like|hate|prefer|enjoy|adore)\b|my (?:\w+ )?favou?rite\b|what an? \w+ \w+$|我觉得|我喜欢"
)
_TASTE = (
    "(?:beautiful|lovely|loveliest|amazing|awesome|wonderful|fantastic|fascinating|stunning|breathtaking|delightful"
    "|charming|gorgeous|delicious|tasty|boring|awful|terrible|overrated|underrated|great|nice|nicest|interesting|fun"
    "|incredible|magical|enjoyable|unforgettable|superb|marvell?ous|ugly|prettiest|must-(?:see|visit|read))"
)
_JUDGEMENT = _pattern(
    rf"\b(?:{_TASTE}|best|worst|better|worse|good|bad|finest|greatest|worth|should|deserves|perfect)\b"
)
# "The view is truly stunning": praise after the verb, and nothing that could be looked up.
_PRAISE = re.compile(
    r"(?:[^\d\s]+ ){0,5}[^\d\s]+(?: is| are| was| were|'s) (?:(?:an?|so|very|well|quite|such|\w+ly) )*"
    rf"(?:{_TASTE}(?:,? and {_TASTE})?(?: (?:place|spot|experience|read|choice|option|destination|idea|topic|sight))?"
    r"(?: to \w+)?|worth (?:a visit|visiting|seeing|reading|it)"
    r"|the (?:loveliest|prettiest|nicest|most (?:beautiful|charming|delicious|amazing|wonderful)) \D*)"
)
_REASON_GIVEN = _pattern(r"\d|\b(?:because|since|which|as (?:it|they|this)|due to)\b|, who\b|[;:—]")
_QUESTION = re.compile(r"[?？][!?)]*$")
# "Let It Be was released in 1970" opens with a title, not with a request.
_TITLE_FIRST = re.compile(
    r"(?!I\b)[A-Z]\S*(?: (?:(?:a|the|to|for|of|in) )*[A-Z]\S*)+ (?:is|was|are|were|has|had|\w+ed) "
)
_FACT_IN_PASSING = re.compile(r", (?:which|who) .{0,200}\d")


def reason_to_skip(text: str, grammar: Grammar) -> str | None:
    """Judge a sentence that has lost its frame and its full stop."""
    if not any(character.isalnum() for character in text):
        return "no statement"
    if _QUESTION.search(text):
        return "question"
    if _PRAISE.fullmatch(text):
        return "opinion"
    if _TITLE_FIRST.match(text) or _FACT_IN_PASSING.search(text):
        return None
    if _PLEASANTRY.match(text):
        return "pleasantry"
    if _ANNOUNCEMENT.match(text):
        return "lead-in"
    if _REFUSAL.match(text):
        return "refusal"
    if _REASON_GIVEN.search(text):
        return None
    parsed = grammar.parse(text)
    if _ADVICE.match(text) or (parsed and _is_command(parsed, grammar)):
        return "advice"
    judges = _STANCE.match(text) and _JUDGEMENT.search(text)
    if judges or _LIKING.match(text):
        return "opinion"
    return None


def _is_command(parsed: Parsed, grammar: Grammar) -> bool:
    root = parsed.root
    if root.tag_ != "VB" or child(root, *SUBJECTS):
        return False
    if any(helper.dep_ == "aux" and helper.lower_ != "do" for helper in root.children):
        return False
    # A sentence that opens with a noun such as "Sound" can be misread as a command; its real verb gives it away.
    tensed = [token for token in parsed.doc if token.tag_ in FINITE]
    if not all(token.dep_ in ("aux", "auxpass", "relcl", "advcl") for token in tensed):
        return False
    # And "Won two prizes" is in the past.
    trial = grammar.parse(f"They {parsed.cut(root.i).lowered().text}")
    return trial is not None and trial.doc[1].tag_ in ("VB", "VBP")
