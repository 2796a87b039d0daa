"""The walk through a document's blocks, which keeps track of the heading and the lead-ins in force."""

import re
from collections.abc import Sequence
from dataclasses import replace

from longcheck.claims.collector import ClaimCollector
from longcheck.claims.draft import Draft
from longcheck.claims.framing import without_frame
from longcheck.claims.prose import Prose, prose_of
from longcheck.claims.reference.topics import is_section_title, mention_of_name, mentions_in_question, name_in_title
from longcheck.claims.structure.answers import read_answer
from longcheck.claims.structure.headings import is_headline, is_source_entry, is_title_line
from longcheck.claims.structure.items import read_fragment
from longcheck.claims.structure.labels import label_of, name_given, read_labelled
from longcheck.claims.structure.lead_ins import LeadIn, read_lead_in, scope_of
from longcheck.claims.structure.questions import last_question, turns_of
from longcheck.claims.structure.tables import read_table
from longcheck.records import Block

_LOOSE_NUMBER = re.compile(r"\(?\d{1,2}[.)、] ?(?=[^\W\d])")
_ENDED = re.compile(r"[.!?。！？]\"?$")
_LONGEST_TITLE = 200


class Outline:
    def __init__(self, collector: ClaimCollector, question: str) -> None:
        self._collector = collector
        self._grammar = collector.grammar
        self._question = last_question(question)
        mentions = mentions_in_question(self._question, self._grammar)
        # "When did it open?" is about what an earlier turn named.
        earlier = (mentions_in_question(last_question(turn), self._grammar) for turn in turns_of(question)[-2::-1])
        collector.memory.note_topic(mentions or next((each for each in earlier if each and each[0].named), []))
        topic = collector.memory.topic()
        self._headings = {0: LeadIn(subject=topic.name if topic else "")}
        self._lead_ins: dict[int, LeadIn] = {}
        """By the depth of the block that gave each; a paragraph's is 0."""
        self._title = ""
        self._in_sentences = False
        """Whether this list's items have been sentences; the parser takes some for fragments."""

    def read(self, blocks: Sequence[Block]) -> None:
        cells: list[Block] = []
        caption = ""
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block.kind != "cell":
                self._read_block(block, following)
                caption = block.text
                continue
            cells.append(block)
            if following is None or following.kind != "cell" or following.cell == (0, 0):
                read_table(self._collector, cells, self._lead_in(1), caption)
                self._lead_ins.clear()
                cells = []

    def _lead_in(self, depth: int) -> LeadIn:
        nearest = max((level for level in self._lead_ins if level < depth), default=None)
        return self._headings[max(self._headings)] if nearest is None else self._lead_ins[nearest]

    def _read_block(self, block: Block, following: Block | None) -> None:
        prose = prose_of(block) if block.kind != "code" else None
        if prose is None:
            self._collector.skip(block.span, "code")
        elif is_source_entry(block, prose, self._title):
            self._collector.skip(block.span, "source list")
        elif not prose.text:
            return
        elif block.kind == "heading":
            self._read_heading(prose, block.level)
        elif following and not self._is_introduced() and is_title_line(block, prose, self._grammar):
            self._read_heading(prose, 7)
        else:
            self._read_prose(block, prose, following)

    def _read_heading(self, prose: Prose, rank: int) -> None:
        if not self._collector.claims and len(self._headings) == 1 and (topic := self._collector.memory.topic()):
            self._headings[0] = LeadIn(subject=topic.name)  # as after "Here is an overview of Acme."
        self._lead_ins.clear()
        self._headings = {above: lead_in for above, lead_in in self._headings.items() if above < rank}
        above, text = self._lead_in(0), prose.text.rstrip(":：")
        self._title = text
        if is_headline(text, self._collector.grammar_for(prose)):
            for sentence in prose.sentences():
                self._collector.read(sentence, scope=above.scope)
            self._headings[rank] = LeadIn(scope=above.scope)
            return
        self._collector.skip(prose.span, "heading")
        name = name_in_title(text)
        if above.subject and name.isalpha() and mention_of_name(name, self._grammar).label not in ("GPE", "PERSON"):
            name = ""  # "Wildlife" has its capital from the heading
        subject = name or (above.subject if is_section_title(text) else "")
        if subject:
            self._collector.note_name(subject)
        else:
            self._collector.memory.note(None)
        title = f"{above.subject}, {text}" if above.subject and not name else text
        self._headings[rank] = LeadIn(f"{title[:_LONGEST_TITLE]}:", scope_of(text) or above.scope, subject)

    def _read_prose(self, block: Block, prose: Prose, following: Block | None) -> None:
        depth = block.level if block.kind == "item" else 0
        if numbered := _LOOSE_NUMBER.match(prose.text):
            prose, depth = prose.cut(numbered.end(), len(prose.text)), depth or 1
        sentences = prose.sentences() or [prose]
        quoted = block.kind == "quote" or prose.text.startswith('"')
        if depth == 0 and (self._is_entry(sentences[0]) or (quoted and self._is_introduced())):
            depth = 1  # a list typed without bullets
        self._lead_ins = {level: lead_in for level, lead_in in self._lead_ins.items() if level < depth}
        self._in_sentences = self._in_sentences and depth > 0
        lead_in = self._lead_in(depth)
        opens_list = following is not None and (
            following.kind == "cell" or (following.kind == "item" and following.level > depth)
        )
        closing = sentences.pop() if following and self._introduces(sentences[-1], depth, opens_list) else None
        for index, sentence in enumerate(sentences):
            if index == 0 and depth:
                self._read_entry(sentence, lead_in, depth, alone=len(sentences) == 1)
            elif depth:
                self._collector.read(sentence, scope=lead_in.scope, cited=lead_in.citations)
            elif not read_answer(self._collector, sentence, self._question):
                self._collector.read(sentence)
        if closing and following:
            self._title = closing.text.rstrip(":：")
            self._lead_ins[depth] = read_lead_in(self._collector, closing, lead_in, following, nested=depth > 0)
        elif depth == 0 or opens_list:
            self._lead_ins[depth] = self._implied_lead_in(sentences[0], lead_in, depth)

    def _implied_lead_in(self, first: Prose, above: LeadIn, depth: int) -> LeadIn:
        """What entries are about when they follow a block that does not introduce them."""
        topic = self._collector.memory.topic()
        if depth:
            return replace(above, stem="", subject=name_in_title(first.text) or (topic.name if topic else ""))
        titled = above.subject and max(self._headings) > 0
        return replace(above, subject=topic.name if topic and not titled else above.subject, implied=True)

    def _introduces(self, sentence: Prose, depth: int, opens_list: bool) -> bool:
        if sentence.text.endswith((":", "：")):
            return True
        is_detailed = len(sentence.text.split()) > 4 or re.search(r"\d{3}|: | [-–—] ", sentence.text)
        says_more = (depth and is_detailed) or self._is_command(sentence)
        return opens_list and not says_more and not _ENDED.search(sentence.text) and self._is_fragment(sentence)

    def _is_entry(self, sentence: Prose) -> bool:
        """Whether a paragraph is a label line, or a fragment that goes on from a lead-in."""
        if sentence.text.endswith((":", "：")):
            return False
        return self._label_of(sentence, dashed=False) is not None or (
            self._is_introduced() and not _ENDED.search(sentence.text) and self._is_fragment(sentence)
        )

    def _is_introduced(self) -> bool:
        return 0 in self._lead_ins and not self._lead_ins[0].implied

    def _label_of(self, sentence: Prose, *, dashed: bool) -> re.Match[str] | None:
        draft = Draft.of(sentence.text)
        framed = without_frame(draft).places[:1] != draft.places[:1]
        return None if framed else label_of(sentence, self._grammar, dashed=dashed)

    def _is_fragment(self, sentence: Prose) -> bool:
        grammar = self._collector.grammar_for(sentence)
        text = without_frame(Draft.of(sentence.text).trimmed()).text
        parsed = grammar.parse(text)
        return not parsed.is_clause if parsed else not _ENDED.search(sentence.text) and not grammar.is_clause(text)

    def _is_command(self, sentence: Prose) -> bool:
        return self._collector.grammar_for(sentence).is_command(without_frame(Draft.of(sentence.text).trimmed()).text)

    def _read_entry(self, sentence: Prose, lead_in: LeadIn, depth: int, *, alone: bool) -> None:
        """An item's first sentence, which alone may be a label line or complete a lead-in."""
        if label := self._label_of(sentence, dashed=True):
            if name := name_given(sentence, label):
                self._lead_ins[depth - 1] = replace(lead_in, stem="", subject=name)
                self._collector.note_name(name)
            read_labelled(self._collector, sentence, label, lead_in)
        elif not lead_in.governs_commands and self._is_command(sentence):
            self._in_sentences = True
            self._collector.read(sentence, scope=lead_in.scope, cited=lead_in.citations)
        elif self._is_fragment(sentence) and not (self._in_sentences and sentence.text.endswith(".")):
            read_fragment(self._collector, sentence, lead_in, self._question)
            if not alone:
                self._collector.note_name(name_in_title(sentence.text))
        else:
            self._in_sentences = True
            self._collector.read(sentence, scope=lead_in.scope, cited=lead_in.citations)
