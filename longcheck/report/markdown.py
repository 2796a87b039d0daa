"""The fix list as Markdown, to paste into a message or a pull request."""

import re
from collections.abc import Iterator

from longcheck.records import Report
from longcheck.records.feedback import one_line
from longcheck.report import wording
from longcheck.report.links import passage_url, site_of
from longcheck.report.problems import CITATION_OUTCOMES, GROUP_NAMES, Problem, problems_by_verdict

# Markup, and what GitHub would turn into a link, a mention or a formula.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&#@$]|(?<=www)\.|:(?=//)")


def fix_list(report: Report, *, local_files: bool = True) -> str:
    score = wording.score_text(report.counts)
    parts = [
        f"# Fact check: {escaped(report.title)}" if report.title else "# Fact check",
        (f"**{score} confirmed.** " if score else "") + wording.meaning(report),
    ]
    if notice := wording.incomplete_notice(report):
        parts.append(f"> **Incomplete.** {escaped(notice)}")
    parts += [f"> **Note.** {escaped(warning)}" for warning in wording.notes(report)]
    groups = problems_by_verdict(report)
    for verdict, problems in groups.items():
        parts.append(f"## {GROUP_NAMES[verdict]} ({len(problems):,})")
        parts.append("\n".join(line for problem in problems for line in _item(problem, local_files)))
    if report.claims and not groups:
        parts.append("Nothing to fix.")
    return "\n\n".join(parts) + "\n"


def _item(problem: Problem, local_files: bool) -> Iterator[str]:
    claim = problem.claim
    yield f"- **The text says:** {escaped(claim.text)}" + (f" (line {problem.line})" if problem.line else "")
    for proof in problem.proof:
        source = _link(proof.title or site_of(proof.url), passage_url(proof.url, proof.text, local_files=local_files))
        notes = ", ".join(filter(None, (source, escaped(proof.date or ""), "search snippet" if proof.snippet else "")))
        yield f"  - **The source says:** “{escaped(proof.quote)}”" + (f" ({notes})" if notes else "")
    if claim.basis == "knowledge":
        yield f"  - {wording.OWN_KNOWLEDGE} {escaped(claim.reason or '')}".rstrip()
    if claim.verdict in ("unverifiable", "failed"):
        yield f"  - {escaped(wording.why_unsettled(claim))}"
    if claim.correction:
        yield f"  - **Correction:** {escaped(claim.correction)}"
    elif claim.difference:
        yield f"  - **Correction:** {escaped(claim.difference.claimed)} → {escaped(claim.difference.found)}"
    elif claim.verdict == "refuted" and (words := wording.unsupported_words(claim)):
        yield f"  - {escaped(words)}"
    for citation in problem.citations:
        cited = _link(citation.marker, passage_url(citation.url, citation.passage or "", local_files=False))
        yield f"  - **Citation** {cited} {CITATION_OUTCOMES[citation.outcome]}."


def _link(label: str, url: str | None) -> str:
    return f"[{escaped(label)}]({url})" if url else escaped(label)


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text))
