"""Word files to blocks, by way of HTML."""

import zipfile
from io import BytesIO

import mammoth

from longcheck.documents.html import html_document, parse_html
from longcheck.documents.limits import MAX_DOCX_XML_BYTES, check_limit
from longcheck.errors import InputError
from longcheck.records import Document

_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Source Code'] => pre > code:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
"""


def docx_document(data: bytes) -> Document:
    try:
        converted = mammoth.convert_to_html(
            _text_parts(data), style_map=_STYLE_MAP, include_embedded_style_map=False, convert_image=lambda image: []
        )
    except InputError:
        raise
    except Exception as error:  # a damaged file fails anywhere in zipfile, expat or mammoth
        raise InputError("it is damaged, or is an archive but not a Word file") from error
    return html_document(parse_html(converted.value))


def _text_parts(data: bytes) -> BytesIO:
    """Copy out the XML, counting as it unpacks: the sizes that an archive declares can lie."""
    copy, size = BytesIO(), 0
    with zipfile.ZipFile(BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as parts:
        for name in dict.fromkeys(archive.namelist()):
            usual = archive.getinfo(name).compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if usual and name.endswith((".xml", ".rels")):
                with archive.open(name) as part:
                    content = part.read(MAX_DOCX_XML_BYTES - size + 1)
                size += len(content)
                check_limit(size, MAX_DOCX_XML_BYTES, "bytes unpacked")
                parts.writestr(name, content)
    return copy
