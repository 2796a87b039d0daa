"""What evaluation may vary, and no setting offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from longcheck.models.chat import Chat
from longcheck.settings import Settings
from longcheck.verify.verifier import Verifier

IsRepeat = Callable[[str, Sequence[str]], bool]
"""Whether a text repeats one of those before it."""


@dataclass(frozen=True)
class Experiment:
    """In one, replies from the cache count as spent: a method costs the same whether or not it ran before."""

    name: str
    """It enters the fingerprint, so that one method never resumes from another's results."""
    baseline: Callable[[Chat, Settings, IsRepeat], Verifier] | None = None
    """Takes the place of the LLM engine's loop."""
