"""The walk through a document's blocks, which keeps track of the heading and the lead-ins in force."""

import re
from collections.abc import Sequence
from dataclasses import replace

from longcheck.claims.draft import Draft
from longcheck.claims.framing import without_frame
from longcheck.claims.prose import Prose, prose_of
from longcheck.claims.reference.topics import mention_of_name, mentions_in_question, name_in_title
from longcheck.claims.structure.answers import answer_claim, is_yes_or_no, last_question
from longcheck.claims.structure.headings import is_headline, is_source_entry, is_title_line
from longcheck.claims.structure.items import read_fragment
from longcheck.claims.structure.labels import label_of, read_labelled
from longcheck.claims.structure.lead_ins import LeadIn, holds_facts, scope_of, statement_in, stem_of
from longcheck.claims.structure.tables import read_table
from longcheck.claims.syntax import Grammar
from longcheck.claims.tally import Tally
from longcheck.claims.worthiness import reason_to_skip
from longcheck.records import Block

_LOOSE_NUMBER = re.compile(r"\(?\d{1,2}[.)、] ?(?=[^\W\d])")
_THEN_PRESENTS = re.compile(r"(?:,? (?:but|and|so)|[;,]) (?=(?:here|below) (?:is|are)\b|here's)")
_LONGEST_ANSWER = 12


class Outline:
    def __init__(self, tally: Tally, question: str) -> None:
        self._tally = tally
        self._grammar = tally.grammar
        self._question = last_question(question)
        mentions = mentions_in_question(self._question, self._grammar)
        tally.memory.note_topic(mentions)
        names = [mention.name for mention in mentions if mention.named]
        self._headings = {0: LeadIn(subject=names[0] if len(names) == 1 else "")}
        self._lead_ins: dict[int, LeadIn] = {}
        """By the depth of the block that gave each; a paragraph's is 0."""
        self._title = ""
        self._in_sentences = False
        """Whether this list's items have been sentences; the parser takes some for fragments."""

    def read(self, blocks: Sequence[Block]) -> None:
        cells: list[Block] = []
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block.kind != "cell":
                self._read_block(block, following)
                continue
            cells.append(block)
            if following is None or following.kind != "cell" or following.cell == (0, 0):
                read_table(self._tally, cells, self._lead_in(1))
                cells = []

    def _lead_in(self, depth: int) -> LeadIn:
        nearest = max((level for level in self._lead_ins if level < depth), default=None)
        return self._headings[max(self._headings)] if nearest is None else self._lead_ins[nearest]

    def _read_block(self, block: Block, following: Block | None) -> None:
        prose = prose_of(block) if block.kind != "code" else None
        if prose is None:
            self._tally.skip(block.span, "code")
        elif is_source_entry(block, prose, self._title):
            self._tally.skip(block.span, "source list")
        elif not prose.text:
            return
        elif block.kind == "heading":
            self._read_heading(prose, block.level)
        elif following and 0 not in self._lead_ins and is_title_line(block, prose, self._grammar):
            self._read_heading(prose, 7)
        else:
            self._read_prose(block, prose, following)

    def _read_heading(self, prose: Prose, rank: int) -> None:
        self._lead_ins.clear()
        self._headings = {above: lead_in for above, lead_in in self._headings.items() if above < rank}
        above, text = self._lead_in(0), prose.text.rstrip(":：")
        self._title = text
        if is_headline(text, self._grammar):
            self._tally.read(prose, scope=above.scope)
            self._headings[rank] = above
            return
        self._tally.skip(prose.span, "heading")
        name = name_in_title(text)
        if name or (above.subject and self._tally.memory.topic() is None):
            self._note_name(name or above.subject)
        title = f"{above.subject}, {text}" if above.subject and not name else text
        scope = scope_of(text) or above.scope
        self._headings[rank] = LeadIn(f"{title[:200]}:", scope, name or above.subject)

    def _read_prose(self, block: Block, prose: Prose, following: Block | None) -> None:
        depth = block.level if block.kind == "item" else 0
        if numbered := _LOOSE_NUMBER.match(prose.text):
            prose, depth = prose.cut(numbered.end(), len(prose.text)), depth or 1
        sentences = prose.sentences() or [prose]
        if depth == 0 and 0 in self._lead_ins and (block.kind == "quote" or self._is_entry(sentences[0])):
            depth = 1  # a list typed without bullets
        self._lead_ins = {level: lead_in for level, lead_in in self._lead_ins.items() if level < depth}
        lead_in = self._lead_in(depth)
        self._in_sentences = self._in_sentences and depth > 0
        opens_list = following is not None and following.kind in ("item", "cell") and (
            following.level > depth or (following.kind == "cell" and depth == 0)
        )  # fmt: skip
        for index, sentence in enumerate(sentences):
            last = index == len(sentences) - 1
            if (
                last
                and following
                and (sentence.text.endswith((":", "：")) or (opens_list and self._is_fragment(sentence)))
            ):
                self._read_lead_in(sentence, depth, lead_in, following)
                return
            if index == 0:
                self._read_opening(sentence, lead_in, in_list=depth > 0, alone=last)
            elif not self._read_answer(sentence):
                self._tally.read(sentence, scope=lead_in.scope if depth else "", cited=lead_in.citations)
        if opens_list:
            topic = self._tally.memory.topic()
            self._lead_ins[depth] = replace(lead_in, subject=topic.name if topic else lead_in.subject)

    def _is_entry(self, sentence: Prose) -> bool:
        if sentence.text.endswith((":", "：")):
            return False
        unpunctuated = not sentence.text.endswith((".", "!", "?", "。", "！", "？"))
        return bool(label_of(sentence, self._grammar, in_list=False)) or (unpunctuated and self._is_fragment(sentence))

    def _is_fragment(self, sentence: Prose) -> bool:
        text = without_frame(Draft.of(sentence.text).trimmed()).text
        return not self._grammar.is_clause(text) and not sentence.text.endswith("。")

    def _read_opening(self, sentence: Prose, lead_in: LeadIn, *, in_list: bool, alone: bool) -> None:
        """A block's first sentence, which alone may be a label line or complete a lead-in."""
        tally, draft = self._tally, Draft.of(sentence.text).trimmed()
        framed = without_frame(draft).places[:1] != draft.places[:1]
        if not framed and (label := label_of(sentence, self._grammar, in_list=in_list)):
            read_labelled(tally, sentence, label, lead_in)
        elif in_list and self._is_fragment(sentence) and not (self._in_sentences and sentence.text.endswith(".")):
            read_fragment(tally, sentence, lead_in, self._question)
            if not alone:
                self._note_name(name_in_title(draft.text))
        elif in_list:
            self._in_sentences = True
            tally.read(sentence, scope=lead_in.scope, cited=lead_in.citations)
        elif not self._read_answer(sentence):
            tally.read(sentence)

    def _note_name(self, name: str) -> None:
        """What follows is about this name or, with none, about nothing that a pronoun could be given."""
        if name:
            self._tally.memory.note_topic([mention_of_name(name, self._grammar)])
        else:
            self._tally.memory.note(None)

    def _read_answer(self, sentence: Prose) -> bool:
        """Read a sentence as the bare answer to the question, if nothing has been claimed before it and it is one."""
        if not self._question or self._tally.claims:
            return False
        whole = Draft.of(sentence.text).trimmed()
        answer = whole if is_yes_or_no(whole.text) else without_frame(whole)
        if pointing := re.match(
            r"(?:the answer is|that would be|it(?: is|'s| was)(?= [A-Z\d]\S*$)) ", answer.text, re.I
        ):
            answer = answer[pointing.end() :]
        if not is_yes_or_no(answer.text):
            short = len(answer.text.split()) <= _LONGEST_ANSWER and not re.search("[\u4e00-\u9fff].{12}", answer.text)
            reason = reason_to_skip(answer.text, Grammar(None))
            if not short or reason or (len(answer.text.split()) > 1 and self._grammar.is_clause(answer.text)):
                return False
        self._tally.state(sentence, answer_claim(self._question, answer, self._grammar), split=False)
        return True

    def _read_lead_in(self, sentence: Prose, depth: int, above: LeadIn, following: Block) -> None:
        tally = self._tally
        if joint := _THEN_PRESENTS.search(sentence.text):
            tally.read(sentence.cut(0, joint.start()), scope=above.scope)
            sentence = sentence.cut(joint.end(), len(sentence.text))
        draft = without_frame(Draft.of(sentence.text).trimmed())
        text, previous = draft.text, tally.claims[-1].text if tally.claims else ""
        name, topic = name_in_title(text), tally.memory.topic()
        stated = statement_in(text, self._grammar)
        if stated:
            tally.read(sentence.cut(0, draft.places[stated - 1] + 1), scope=above.scope, cited=sentence.citations)
            topic = tally.memory.topic()
        elif depth and above.runs_on and name:
            tally.state(sentence, above.completed(draft), cited=above.citations, split=False)
        elif holds_facts(text, self._grammar) and (following.kind != "item" or self._grammar.is_clause(following.text)):
            tally.read(sentence, scope=above.scope)  # no item will repeat it
        else:
            tally.skip(sentence.span, "lead-in")
        if name:
            self._note_name(name)
        self._title = text
        stem = stem_of(text, previous, self._grammar) if reason_to_skip(text, Grammar(None)) != "pleasantry" else ""
        subject = name or (topic.name if topic and (stated or not above.subject) else above.subject)
        if stem.endswith(":") and subject and not stated and subject.lower() not in stem.lower():
            stem = f"{subject}, {stem}"
        dated = not stated and re.search(r"\b\d{4}\b", text) and len(text) < 200
        scope = scope_of(text) or (f"{text}:" if dated else "") or above.scope
        self._lead_ins[depth] = LeadIn(stem, scope, subject, (*above.citations, *sentence.citations))
