"""A short summary for the terminal. Untrusted text goes in as `Text`, never as markup."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from longcheck.files import write_text
from longcheck.records import Report, Verdict
from longcheck.records.feedback import one_line, shortened
from longcheck.report import wording
from longcheck.report.links import site_of
from longcheck.report.problems import CITATION_OUTCOMES, GROUP_NAMES, Problem, problems_by_verdict

_STYLES: dict[Verdict, str] = {"refuted": "red", "unverifiable": "yellow", "failed": "magenta", "supported": "green"}
_MOST_SHOWN: dict[Verdict, int] = {"refuted": 10, "unverifiable": 5, "failed": 3, "supported": 5}
_WIDTH_IN_LOGS = 10_000


def print_summary(report: Report, *, name: str = "", to_stderr: bool = False, every_claim: bool = False) -> None:
    """Print the problems, then the score. `every_claim` leaves none out, and gives the supported ones too."""
    console = Console(stderr=to_stderr, highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_LOGS  # a log is searched by line, so nothing is wrapped
    with console.capture() as captured:
        for indent, line in _lines(report, name, every_claim):
            for part in line.wrap(console, max(console.width - indent, 20)) or [line]:
                part.rstrip()
                console.print(Text(" " * indent if part else "") + part, soft_wrap=True)
    write_text(captured.get(), to_stderr=to_stderr)


def _lines(report: Report, name: str, every_claim: bool) -> Iterator[tuple[int, Text]]:
    if name:
        yield 0, Text(one_line(name), "bold")
    for verdict, problems in problems_by_verdict(report, every_claim=every_claim).items():
        heading = wording.VERDICT_NAMES[verdict] if every_claim else GROUP_NAMES[verdict]
        yield 0, Text(f"{heading} ({len(problems):,})", f"bold {_STYLES[verdict]}")
        shown = problems if every_claim else problems[: _MOST_SHOWN[verdict]]
        for problem in shown:
            yield from _problem(problem)
        if len(problems) > len(shown):
            yield 2, Text(f"and {len(problems) - len(shown):,} more", "dim")
        yield 0, Text()
    score = wording.score_text(report.counts)
    yield 0, Text.assemble((f"{score} confirmed. " if score else "", "bold"), wording.meaning(report))
    if notice := wording.incomplete_notice(report):
        yield 0, Text.assemble(("Incomplete. ", "bold magenta"), one_line(notice))
    for warning in wording.notes(report):
        yield 0, Text.assemble(("Note. ", "bold"), one_line(warning))


def _problem(problem: Problem) -> Iterator[tuple[int, Text]]:
    claim = problem.claim
    yield (
        2,
        Text.assemble(shortened(claim.text), (f" ({wording.places(problem.lines)})" if problem.lines else "", "dim")),
    )
    for proof in problem.proof:
        source = one_line(site_of(proof.url) or proof.title) + (", search snippet" if proof.snippet else "")
        yield 4, Text.assemble((f"{source or 'Source'}: ", "dim"), f'"{shortened(proof.quote)}"')
    if claim.working:
        yield 4, Text.assemble(("Worked out: ", "dim"), shortened(claim.working))
    if claim.basis == "knowledge":
        yield 4, Text(wording.OWN_KNOWLEDGE, "dim")
    if claim.correction:
        yield 4, Text.assemble(("Correction: ", "dim"), shortened(claim.correction))
    elif difference := claim.difference:
        yield 4, Text.assemble(("Correction: ", "dim"), shortened(f"{difference.found}, not {difference.claimed}"))
    elif words := wording.unsupported_words(claim):
        yield 4, Text(shortened(words), "dim")
    for citation in problem.citations:
        ending = f": {shortened(citation.problem)}" if citation.problem else "."
        yield 4, Text(f"Citation {shortened(citation.marker)} {CITATION_OUTCOMES[citation.outcome]}{ending}", "dim")
