"""A gate's results as JUnit XML, which CI services show as tests."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from longcheck.records.feedback import one_line
from longcheck.report.gate import GateResult


def junit_xml(results: Iterable[GateResult]) -> bytes:
    suites = Element("testsuites")
    suite = SubElement(suites, "testsuite", name="longcheck")
    for result in results:
        seconds = result.report.usage.seconds if result.report else 0
        case = SubElement(suite, "testcase", classname="longcheck", name=one_line(result.name), time=f"{seconds:.3f}")
        if result.file:
            case.attrib |= {"file": one_line(result.file)} | ({"line": str(result.line)} if result.line else {})
        if result.error:
            SubElement(case, "error", message=one_line(result.error))
        elif result.failure:
            SubElement(case, "failure", message=result.failure).text = result.details
        if result.report and result.report.warnings:
            SubElement(case, "system-out").text = "\n".join(map(one_line, result.report.warnings))
    counts = {"tests": "testcase", "failures": "testcase/failure", "errors": "testcase/error"}
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in counts.items()}
    indent(suites)
    return bytes(tostring(suites, encoding="utf-8", xml_declaration=True)) + b"\n"
