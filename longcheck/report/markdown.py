"""The fix list as Markdown, to paste into a message or a pull request."""

import re
from collections.abc import Iterator

from longcheck.records import Report
from longcheck.records.feedback import one_line
from longcheck.report import wording
from longcheck.report.links import passage_url, site_of
from longcheck.report.messages import Messages, messages_for
from longcheck.report.problems import CITATION_OUTCOMES, GROUP_NAMES, Problem, problems_by_verdict

# Markup, and what GitHub would turn into a link, a mention or a formula.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&#@$]|(?<=www)\.|:(?=//)")


def fix_list(report: Report, *, local_files: bool = True) -> str:
    say, score = messages_for(report.text), wording.score_text(report.counts)
    parts = [
        "# " + (say("Fact check: {title}", title=escaped(report.title)) if report.title else say("Fact check")),
        (f"**{say('{score} confirmed.', score=score)}** " if score else "") + wording.meaning(report, say),
    ]
    if notice := wording.incomplete_notice(report, say):
        parts.append(f"> **{say('Incomplete.')}** {escaped(notice)}")
    parts += [f"> **{say('Note.')}** {escaped(warning)}" for warning in wording.notes(report, say)]
    groups = problems_by_verdict(report)
    for verdict, problems in groups.items():
        parts.append(f"## {say(GROUP_NAMES[verdict])} ({len(problems):,})")
        parts.append("\n".join(line for problem in problems for line in _item(problem, say, local_files)))
    if report.claims and not groups:
        parts.append(say("Nothing to fix."))
    return "\n\n".join(parts) + "\n"


def _item(problem: Problem, say: Messages, local_files: bool) -> Iterator[str]:
    claim, places = problem.claim, wording.places(problem.lines, say)
    yield f"- **{say('The text says:')}** {escaped(claim.text)}" + (f" ({places})" if places else "")
    for proof in problem.proof:
        source = _link(proof.title or site_of(proof.url), passage_url(proof.url, proof.text, local_files=local_files))
        notes = ", ".join(filter(None, (source, escaped(proof.date or ""), say("search snippet") * proof.snippet)))
        yield f"  - **{say('The source says:')}** “{escaped(proof.quote)}”" + (f" ({notes})" if notes else "")
    if claim.basis == "knowledge":
        yield f"  - {say(wording.OWN_KNOWLEDGE)} {escaped(claim.reason or '')}".rstrip()
    if claim.verdict in ("unverifiable", "failed"):
        yield f"  - {escaped(wording.why_unsettled(claim, say))}"
    if claim.correction:
        yield f"  - **{say('Correction:')}** {escaped(claim.correction)}"
    elif claim.difference:
        yield f"  - **{say('Correction:')}** {escaped(claim.difference.claimed)} → {escaped(claim.difference.found)}"
    elif claim.verdict == "refuted" and (words := wording.unsupported_words(claim, say)):
        yield f"  - {escaped(words)}"
    for citation in problem.citations:
        cited = _link(citation.marker, passage_url(citation.url, citation.passage or "", local_files=False))
        ending = f": {escaped(citation.problem)}" if citation.problem else say(".")
        yield f"  - **{say('Citation')}** {cited} {say(CITATION_OUTCOMES[citation.outcome])}{ending}"


def _link(label: str, url: str | None) -> str:
    return f"[{escaped(label)}]({url})" if url else escaped(label)


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text))
