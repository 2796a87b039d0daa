"""A gate's results as GitHub Actions takes them: annotations on lines, and Markdown for the step's summary."""

from collections.abc import Iterable, Iterator, Sequence

from longcheck.records.feedback import feedback_on, one_line, shortened
from longcheck.report.gate import GateResult
from longcheck.report.markdown import escaped
from longcheck.report.problems import problems_by_verdict

MOST_SHOWN = 50
_IN_A_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_A_PROPERTY = _IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(results: Iterable[GateResult]) -> Iterator[str]:
    for result in results:
        if result.error or result.line or not (result.report and result.claims):
            message = one_line(result.error) if result.error else f"{result.failure}\n{result.details}".strip()
            yield _annotation(result, result.line, message)
            continue
        problems = (problem for group in problems_by_verdict(result.report).values() for problem in group)
        for problem in [problem for problem in problems if problem.claim in result.claims][:MOST_SHOWN]:
            yield _annotation(result, problem.line, feedback_on([problem.claim], 1))


def step_summary(headlines: Iterable[str], results: Sequence[GateResult]) -> str:
    parts = ["## longcheck", *map(escaped, headlines)]
    for result in results:
        parts.append(f"### {escaped(shortened(result.name))}: {escaped(result.error or result.failure or '')}")
        lines = result.details.splitlines()
        parts.append("\n".join(f"{'  ' * line.startswith(' ')}- {escaped(line)}" for line in lines))
    return "\n\n".join(filter(None, parts)) + "\n\n"


def _annotation(result: GateResult, line: int | None, message: str) -> str:
    given = {"file": result.file, "line": result.file and line, "title": f"longcheck: {shortened(result.name, 100)}"}
    properties = ",".join(f"{name}={str(value).translate(_IN_A_PROPERTY)}" for name, value in given.items() if value)
    return f"::error {properties}::{message.translate(_IN_A_MESSAGE)}"
