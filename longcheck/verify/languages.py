"""Giving each claim to the encoders that can read it, and its sources."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from longcheck.errors import CheckError, InputError
from longcheck.evidence.hits import HITS
from longcheck.models.languages import MEASURED, MULTILINGUAL
from longcheck.records import CheckedClaim, Claim
from longcheck.retrieval.own import OwnPages
from longcheck.retrieval.retriever import Retriever
from longcheck.text.language import language_of, language_of_source
from longcheck.verify.claim_state import ClaimState
from longcheck.verify.verifier import Verifier, verify_some


@dataclass(frozen=True)
class LanguageRouter:
    english: Verifier
    """It also fails the claims that nothing can read."""
    multilingual: Callable[[], Verifier]
    """Called only when it is needed, since it loads its encoders."""
    languages: frozenset[str]
    """Those besides English that are checked."""

    def verify(
        self, claims: Sequence[Claim], retriever: Retriever, deadline: float | None = None
    ) -> Iterator[dict[int, CheckedClaim]]:
        others = [at for at, claim in enumerate(claims) if language_of(claim.text) in self.languages]
        english = sorted(set(range(len(claims))) - set(others))
        for done in verify_some(self.english, english, claims, retriever, deadline):
            again = [at for at, claim in done.items() if self._needs_another_language(claim, retriever.own)]
            others += again
            yield {at: claim for at, claim in done.items() if at not in again}
        if not others:
            return
        try:
            multilingual = self.multilingual()
        except InputError as error:
            cause = CheckError("language", f"this needs the multilingual encoders, but {error}")
            yield {at: ClaimState(claims[at], error=cause).outcome(1) for at in others}
        else:
            yield from verify_some(multilingual, sorted(others), claims, retriever, deadline)

    def _needs_another_language(self, claim: CheckedClaim, own: OwnPages) -> bool:
        """Whether English passages left it open, while the sources have others on it."""
        if claim.verdict == "failed" or not (foreign := own.languages & self.languages):
            return False
        texts = [each.text for each in claim.proof] or [each.text for each in own.find(claim.text, HITS)]
        return any(language_of_source(text) in foreign for text in texts)


def language_warnings(claims: Sequence[CheckedClaim], own: OwnPages) -> Iterator[str]:
    languages = {language_of(claim.text) for claim in claims if claim.verdict != "failed"}
    if unmeasured := sorted(languages & MULTILINGUAL - MEASURED):
        yield f"how well claims in this language ({', '.join(unmeasured)}) are checked has not been measured"
    unsettled = {language_of(claim.text) for claim in claims if claim.verdict == "unverifiable"}
    if unsettled and own.has_more_than(HITS) and any(own.languages - {language} for language in unsettled):
        yield (
            f"some claims ({', '.join(sorted(unsettled))}) are in another language than their sources "
            f"({', '.join(sorted(own.languages))}): in sources this long, only shared names and numbers find a passage"
        )
