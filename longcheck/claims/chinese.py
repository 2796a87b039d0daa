"""Chinese sentences as clauses that stand alone. No parser reads them, so a clause is cut off only by its opening."""

import re

from longcheck.claims.draft import Draft

_ADVERBS = "并且|並且|而且|同时|同時|此外|另外|并|並|且|还|還|也"
_WHEN = r"(?:[于於在自]|截至)?(?:\d{4} ?年|\d{1,2} ?月)[\d 月日底初起]*"
_VERBS = (
    "是|为|為|位于|位於|地处|坐落|属于|屬於|(?:始建|建成|成立|创建|创办|創立|出生|毕业|畢業|诞生|发表|出版|建|生)[于於]|由|被|"
    "[拥擁设設装裝建现現共]有|共|曾|现任|担任|擔任|获得|獲得|荣获|包括|采用|採用|连接|連接|横跨|全[长長]|[总總]|占地|耗资|"
    "每[年天月日]|目前|可以?|能够?|有|[高长長宽寬重深]约?达?(?=\\d)"
)
_PREDICATE = re.compile(rf"{_WHEN}|{_VERBS}")
_PROPERTY = re.compile(
    "其(?![中他余餘实實次])|面[积積]|人口|海拔|年均?[发产接客]|平均|最[高大深]|主[塔跨桥体要]|装机|营收|收入"
)
_ADVERB = re.compile(_ADVERBS)
_OPENING = re.compile(rf"(?:{_WHEN}|目前|{_ADVERBS})，?")
# Under these, no clause is asserted by itself.
_SCOPE = re.compile(
    "如果|假如|若|只要|只有|除非|一旦|无论|無論|即使|因为|因為|由于|由於|为了|据|據|(?<![简又俗名别被])[称稱]|表示|认为|認為|说|說|[传傳][言闻聞]|网传|網傳|："
)
# What follows may speak of this new thing, and not of the subject.
_NEW_THING = re.compile("(?<![是为為])[一两兩][座个個名位家条條台种種部所艘]|其中")
_PRONOUN = re.compile(
    "它(?![们們])|(?P<person>[他她])(?![们們])|(?:该|該|这[座家条所个部]|這[座家條所個部])(?P<noun>.)"
)
_SURNAMES = (
    "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高罗羅郑鄭梁谢謝宋唐许許韩韓邓鄧冯曹彭曾沈苏蘇叶钱袁顾陆鲁"
)
_OTHER_PEOPLE = re.compile("[由与與和同父母妻夫师師]|[儿女]子|女儿")
_BREAK = re.compile(r'"[^"]*"|（[^（）]*）|\([^()]*\)|《[^《》]*》|「[^「」]*」|(?P<mark>[，；]|(?<!\d)[,;])')
_LONGEST_SUBJECT, _SHORTEST_CLAUSE = 20, 4


class ChineseClauses:
    """One document's sentences, in order."""

    def __init__(self) -> None:
        self._subject = ""
        self._sentence = ""

    def named(self, draft: Draft) -> Draft:
        """With the last sentence's subject in place of an opening pronoun that can mean nothing else."""
        pronoun = _PRONOUN.match(draft.text)
        if pronoun and (end := self._end_of(pronoun)):
            draft = draft.replaced(0, end, self._subject)
        self._subject, self._sentence = _subject_of(draft.text), draft.text
        return draft

    def _end_of(self, pronoun: re.Match[str]) -> int:
        """0 unless it stands for the subject."""
        subject = self._subject
        is_person = len(subject) in (2, 3) and subject[0] in _SURNAMES
        if not subject or _NEW_THING.search(self._sentence) or is_person != bool(pronoun["person"]):
            return 0
        if not pronoun["noun"]:
            return 0 if is_person and _OTHER_PEOPLE.search(self._sentence) else pronoun.end()
        noun, rest = pronoun.start("noun"), pronoun.string[pronoun.start("noun") :]
        return next((noun + size for size in (3, 2, 1) if subject.endswith(rest[:size])), 0)


def chinese_parts(draft: Draft) -> list[Draft]:
    """Each with the subject that Chinese leaves out after the first."""
    if _SCOPE.search(draft.text):
        return [draft]
    marks = [found for found in _BREAK.finditer(draft.text) if found["mark"]]
    parts: list[Draft] = []
    start, prefix = 0, ""
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        current = Draft.added(prefix) + draft[start : mark.start()]
        clause = draft.text[mark.end() : following.start() if following else None]
        subject = _subject_of(current.text)
        if not subject or len(clause.strip()) < _SHORTEST_CLAUSE or re.fullmatch(_WHEN, clause):
            continue
        adverb = _ADVERB.match(clause.lstrip())
        rest = clause.lstrip()[adverb.end() if adverb else 0 :]
        lacks_subject = bool(_PREDICATE.match(rest) or _PROPERTY.match(rest)) and not _NEW_THING.search(current.text)
        if lacks_subject or (mark[0] in "；;" and _subject_of(rest)):
            parts.append(current)
            start, prefix = mark.end() + len(clause) - len(rest), subject if lacks_subject else ""
            if lacks_subject and rest.startswith("其"):
                start, prefix = start + 1, f"{subject}的"
    return [*parts, Draft.added(prefix) + draft[start:]]


def _subject_of(clause: str) -> str:
    """What stands before the first verb that is known. Empty if that is too long to be sure of."""
    start = opening.end() if (opening := _OPENING.match(clause)) else 0
    title = re.match("《[^《》]+》", clause[start:])
    verb = _PREDICATE.search(clause, start + (title.end() if title else 2), start + _LONGEST_SUBJECT + 12)
    subject = clause[start : verb.start()] if verb else ""
    is_plain = len(subject) <= _LONGEST_SUBJECT and not re.search(r"[，；,;了在]|[不没沒未]$", subject)
    return subject.rstrip() if is_plain and not _PREDICATE.match(clause, start) else ""
