"""What a client may ask for. Everything comes as content: a request has no way to name a path or a setting."""

import base64
import hmac
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Annotated, Self

from fastapi import HTTPException, Request
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from longcheck.documents.decoding import decode
from longcheck.documents.pages import page_from_bytes
from longcheck.documents.reading import document_from_bytes
from longcheck.errors import InputError
from longcheck.records import CheckedClaim, Claim, Document, Page, ParsedPage

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    megabytes: int
    """Of a request's body."""
    characters: int
    """Of the text to check, of its question, and of the given claims."""
    queue: int
    """Checks that may wait behind the running one."""


def _from_base64(value: object) -> bytes:
    if isinstance(value, str):
        with suppress(ValueError):
            return base64.b64decode("".join(value.split()), validate=True)
    raise ValueError("not base64")


class Upload(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, Field(min_length=1, max_length=255), AfterValidator(lambda name: PureWindowsPath(name).name)]
    """Only a label, whose ending tells the format. Folders before it, with either kind of slash, are dropped."""
    data: Annotated[bytes, BeforeValidator(_from_base64)]


class Earlier(BaseModel):
    """From the last report on this text."""

    key: str
    claims: list[CheckedClaim]


class CheckRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str | None = None
    file: Upload | None = None
    question: str = ""
    claims: list[str | Claim] | None = None
    contexts: list[str | Page] | None = None
    context_files: list[Upload] = []
    earlier: Earlier | None = None

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if self.text is not None and self.file:
            raise ValueError("give 'text' or 'file', not both")
        if self.text is None and not self.file and self.claims is None:
            raise ValueError("give 'text', 'file' or 'claims'")
        return self

    def subject(self, limits: Limits) -> str | Document | None:
        if not self.file:
            return self.text
        document = document_from_bytes(self.file.data, name=self.file.name)
        self.check_length(document.text, limits)
        return document.model_copy(update={"title": document.title or self.file.name})

    def sources(self) -> list[str | Page | ParsedPage] | None:
        """None when the request brings none, so that the server's own are used."""
        if self.contexts is None and not self.context_files:
            return None
        return [*(self.contexts or ()), *map(_source, self.context_files)]

    def key(self, secret: bytes) -> str:
        """The same for two requests whose claims meet the same evidence."""
        digest = hmac.new(secret, repr(self.contexts).encode(), "sha256")
        for upload in self.context_files:
            digest.update(f"{upload.name!r} {len(upload.data)}".encode() + upload.data)
        return digest.hexdigest()

    def check_length(self, text: str, limits: Limits) -> None:
        claims = [claim if isinstance(claim, str) else claim.text for claim in self.claims or ()]
        lengths = {self.file.name if self.file else "the text": len(text), "the question": len(self.question)}
        for name, length in {**lengths, "the list of claims": sum(map(len, claims))}.items():
            if length > limits.characters:
                raise HTTPException(
                    413, f"{name} has {length:,} characters, and this server takes {limits.characters:,}"
                )


async def read_request(request: Request, limits: Limits) -> CheckRequest:
    # A form on another site cannot send this type without the browser asking first.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "send the request as Content-Type: application/json")
    too_large = HTTPException(413, f"the request is over this server's limit of {limits.megabytes} MB")
    if int(request.headers.get("content-length", 0)) > limits.megabytes * MEGABYTE:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.megabytes * MEGABYTE:
            raise too_large
    try:
        asked = CheckRequest.model_validate_json(decode(bytes(body)))
    except ValidationError as error:
        raise InputError(_first_fault(error)) from error
    asked.check_length(asked.text or "", limits)
    return asked


def _first_fault(error: ValidationError) -> str:
    # Of a union's branches, the one that got furthest is the one that the client meant.
    fault = max(error.errors(), key=lambda each: len(each["loc"]))
    place = ".".join(str(part) for part in fault["loc"] if part not in ("str", "Page", "Claim"))
    if fault["type"] == "extra_forbidden":
        hint = "; send sources as content, in 'contexts' or 'context_files'" if place == "sources" else ""
        return f"there is no field '{place}'{hint}"
    return (f"{place}: " if place else "") + fault["msg"].removeprefix("Value error, ")


def _source(upload: Upload) -> ParsedPage:
    if upload.name.lower().endswith((".jsonl", ".jsonl.gz")):
        raise InputError(f"cannot read {upload.name}: send a list of pages as 'contexts', or give it to --sources")
    page = page_from_bytes(upload.data, url=upload.name, own=True)
    if not page.paragraphs:
        raise InputError(f"cannot read {upload.name}: it holds no text")
    return page.model_copy(update={"title": page.title or upload.name})
