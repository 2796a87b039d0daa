"""The XML inside Word, Excel and PowerPoint files."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO

from lxml import etree

from longcheck.documents.limits import check_limit
from longcheck.errors import InputError

Parts = dict[str, bytes]


@contextmanager
def opening(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # a damaged file fails anywhere in zipfile, the XML parser or the format's library
        raise InputError(f"it is damaged, or is an archive but not {kind} file") from error


def xml_parts(data: bytes, limit: int) -> Parts:
    """Counted as they unpack: the sizes that an archive declares can lie."""
    parts, size = {}, 0
    with zipfile.ZipFile(BytesIO(data)) as archive:
        for name in dict.fromkeys(archive.namelist()):
            usual = archive.getinfo(name).compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if usual and name.endswith((".xml", ".rels")):
                with archive.open(name) as part:
                    parts[name] = part.read(limit - size + 1)
                size += len(parts[name])
                check_limit(size, limit, "bytes unpacked")
    return parts


def parsed(part: bytes) -> etree._Element:
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False, huge_tree=True))


def edited(part: bytes, edit: Callable[[etree._Element], None]) -> bytes:
    edit(root := parsed(part))
    return bytes(etree.tostring(root))


def zipped(parts: Parts) -> BytesIO:
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file
