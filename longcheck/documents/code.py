"""Source code to paragraphs: comments as prose, and each line under the name of the function or class above it."""

import re
from collections.abc import Iterator
from itertools import groupby

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, Name, String

from longcheck.documents.limits import MAX_DOCUMENT_CHARACTERS, check_limit
from longcheck.documents.plain import plain_paragraphs
from longcheck.errors import InputError
from longcheck.records import Paragraph

_COMMENT_MARKS = re.compile(r"""^\s*(?:r?"{3}|'{3}|/\*+|\*+/?|//+!?|#+|--+|;+) ?|(?:"{3}|'{3}|\*+/)\s*$""")
_LONGEST_LINE = 5000


def code_paragraphs(text: str, suffix: str) -> Iterator[Paragraph]:
    check_limit(len(text), MAX_DOCUMENT_CHARACTERS, "characters")
    if max(map(len, text.splitlines()), default=0) > _LONGEST_LINE:
        raise InputError("it is minified or generated code")
    for (is_comment, heading), lines in groupby(_lines(text, suffix), key=lambda line: line[1:]):
        if is_comment:
            prose = "\n".join(_COMMENT_MARKS.sub("", line.strip()) for line, *_ in lines)
            yield from (each.model_copy(update={"heading": heading}) for each in plain_paragraphs(prose, ""))
        else:
            yield from (Paragraph(text=line.strip(), heading=heading) for line, *_ in lines if re.search(r"\w", line))


def _lines(text: str, suffix: str) -> Iterator[tuple[str, bool, str]]:
    """Each line, whether it is all comment, and the name of the definition that it stands in."""
    line, is_comment, name = "", True, ""
    for kind, token in get_lexer_for_filename(f"code{suffix}").get_tokens(text):
        is_prose = kind in String.Doc or (kind in Comment and kind not in Comment.Preproc)
        if kind in Name.Class or kind in Name.Function:
            name = token
        for at, piece in enumerate(token.split("\n")):
            if at:
                name = name if line[:1].isspace() or not line or name in line else ""
                yield line, is_comment, name
                line, is_comment = "", True
            line += piece
            is_comment = is_comment and (is_prose or not piece.strip())
