"""reStructuredText to blocks, by way of HTML."""

import re

from docutils import core, nodes

from longcheck.documents.html import html_document, parse_html
from longcheck.errors import InputError
from longcheck.records import Document

# A document must not read other files, nor settings from the folder that it lies in.
_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "embed_stylesheet": False,
    "syntax_highlight": "none",
    "line_length_limit": 100_000,
}
_ROLE = re.compile(r":[\w:-]+:`~?([^`<]*?) ?(?:<[^`]*>)?`")
_DIRECTIVE = re.compile(r"\A\s*\.\. ([\w:-]+)::")


def rst_document(text: str) -> Document:
    try:
        tree = core.publish_doctree(text, settings_overrides=_SETTINGS | {"report_level": 2, "warning_stream": False})
        _keep_unknown_markup(tree)
        markup = core.publish_from_doctree(tree, writer="html5", settings_overrides=_SETTINGS)
    except RecursionError as error:
        raise InputError("it is nested too deep") from error
    return html_document(parse_html(markup.decode().replace("&lt;string&gt;</title>", "</title>")))


def _keep_unknown_markup(tree: nodes.document) -> None:
    """Sphinx adds roles and directives, whose text docutils would drop as errors."""
    for message in list(tree.findall(nodes.system_message)):
        source = "".join(block.astext() for block in message.findall(nodes.literal_block))
        lines = _ROLE.sub(r"\1", _DIRECTIVE.sub(r"\1:", source))
        message.parent.replace(message, [nodes.paragraph(text=each) for each in lines.split("\n\n") if each.strip()])
    for problem in list(tree.findall(nodes.problematic)):
        problem.parent.replace(problem, nodes.Text(_ROLE.sub(r"\1", problem.astext())))
