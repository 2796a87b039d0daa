"""What every method of checking claims offers."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from longcheck.records import CheckedClaim, Claim
from longcheck.retrieval.retriever import Retriever


class Verifier(Protocol):
    def verify(
        self, claims: Sequence[Claim], retriever: Retriever, deadline: float | None = None
    ) -> Iterator[dict[int, CheckedClaim]]:
        """Yield results as they are finished, by place in `claims`, each once. The deadline is on time.monotonic().

        A claim that cannot be checked comes back as `failed`.
        """


def verify_some(
    verifier: Verifier, places: Sequence[int], claims: Sequence[Claim], retriever: Retriever, deadline: float | None
) -> Iterator[dict[int, CheckedClaim]]:
    for done in verifier.verify([claims[at] for at in places], retriever, deadline) if places else ():
        yield {places[at]: claim for at, claim in done.items()}
