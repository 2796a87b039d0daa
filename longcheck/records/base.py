"""What all records share."""

from pydantic import BaseModel, ConfigDict

Span = tuple[int, int]
"""Start and end in a text, in code points; the end is excluded."""


class Record(BaseModel):
    """A frozen value that can be stored as JSON."""

    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, validate_by_name=True, serialize_by_alias=True
    )
