"""Word files to blocks, by way of HTML."""

import re
from functools import partial
from itertools import islice

import mammoth
from lxml import etree

from longcheck.documents.html import html_document, parse_html
from longcheck.documents.limits import MAX_DOCX_XML_BYTES
from longcheck.documents.office import edited, opening, parsed, xml_parts, zipped
from longcheck.records import Document

_WITH_TEXT = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_READ_AS = {"cr": "br", "ptab": "tab", "fldSimple": "smartTag"}
_AROUND = {"num": " {}", "den": "/{}", "sup": "^{}", "sub": "_{}", "d": "({})", "rad": "√({})", "mr": "{}; "}
_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Source Code'] => pre > code:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
"""


def docx_document(data: bytes) -> Document:
    with opening("a Word"):
        parts = xml_parts(data, MAX_DOCX_XML_BYTES)
        styles = parsed(parts["word/styles.xml"]).iter("{*}style") if "word/styles.xml" in parts else ()
        unseen = {_attribute(style, "styleId") for style in styles if _is_unseen(style.find("{*}rPr"))}
        for name in filter(_WITH_TEXT.fullmatch, parts):
            parts[name] = edited(parts[name], partial(_as_shown, unseen))
        converted = mammoth.convert_to_html(
            zipped(parts), style_map=_STYLE_MAP, include_embedded_style_map=False, convert_image=lambda image: []
        )
    return html_document(parse_html(converted.value))


def _as_shown(unseen_styles: set[str], root: etree._Element) -> None:
    """Mammoth reads hidden text, and passes over fields, equations and carriage returns."""
    word = f"{{{etree.QName(root).namespace}}}"
    for run in list(root.iter(f"{word}r")):
        paragraphs = islice(run.iterancestors(f"{word}p"), 1)
        styles = [run.find("{*}rPr/{*}rStyle"), *(each.find("{*}pPr/{*}pStyle") for each in paragraphs)]
        by_style = any(each is not None and _attribute(each, "val") in unseen_styles for each in styles)
        if _is_unseen(run.find("{*}rPr"), by_style):
            run.clear()
    for equation in list(root.iter("{*}oMathPara", "{*}oMath")):
        text = _linear(equation)
        equation.clear()
        equation.tag = f"{word}r"
        etree.SubElement(equation, f"{word}t").text = text
    for element in root.iter(*(word + name for name in _READ_AS)):
        element.tag = word + _READ_AS[etree.QName(element).localname]


def _attribute(element: etree._Element, name: str) -> str:
    return str(element.get(f"{{{etree.QName(element).namespace}}}{name}", ""))


def _is_unseen(properties: etree._Element | None, by_style: bool = False) -> bool:
    switches = [] if properties is None else list(properties.iterchildren("{*}vanish", "{*}strike", "{*}dstrike"))
    return any(_attribute(each, "val") not in ("0", "false", "off") for each in switches) if switches else by_style


def _linear(equation: etree._Element) -> str:
    """An equation on one line, where a fraction or a power must not run into one number."""
    name = etree.QName(equation).localname
    inside = (equation.text or "") if name == "t" else "".join(map(_linear, equation.iterchildren("{*}*")))
    if name in ("num", "den", "sup") and not re.fullmatch(r"[-−]?[\w.,]*", inside):
        inside = f"({inside})"
    return _AROUND.get(name, "{}").format(inside) if inside else ""
