"""One claim's progress through the loop, and the verdict in which it ends."""

from dataclasses import dataclass, field

from longcheck.errors import CheckError
from longcheck.evidence.pool import Pool
from longcheck.records import CheckedClaim, Claim, Failure, Step, Stop
from longcheck.verify.reasoner import Assessment


@dataclass(eq=False)
class ClaimState:
    claim: Claim
    pool: Pool = field(default_factory=Pool)
    queries: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    """The opening of what each search found."""
    steps: list[Step] = field(default_factory=list)
    assessment: Assessment | None = None
    stop: Stop | None = None
    error: CheckError | None = None

    @property
    def is_open(self) -> bool:
        return not (self.stop or self.error)

    def outcome(self, threshold: float) -> CheckedClaim:
        given = dict(self.claim) | {"steps": tuple(self.steps)}
        found = self.assessment
        if self.error or not found:
            error = self.error or CheckError("not_assessed", "the claim was never assessed")
            return CheckedClaim(**given, verdict="failed", error=Failure(code=error.code, message=error.message))
        label = found.p_true >= 0.5
        checked = CheckedClaim(
            **given,
            verdict="unverifiable",
            label=label,
            engine=found.engine,
            p_true=round(found.p_true, 4),
            confidence=round(found.confidence, 4),
            evidence=found.evidence,
            stop=self.stop,
            reason=found.reason,
            unsupported=found.unsupported,
        )
        if found.confidence < threshold:
            return checked
        proof = [each.text for each in found.evidence if each.stance == ("supports" if label else "refutes")]
        basis = "evidence" if proof else "knowledge"
        if label:
            shown = {"basis": basis, "unsupported": (), "working": self.pool.working if proof else None}
            return checked.model_copy(update={"verdict": "supported", **shown})
        difference = dict(self.pool.differences).get(proof[0]) if proof else None
        return checked.model_copy(
            update={"verdict": "refuted", "basis": basis, "difference": difference, "correction": found.correction}
        )
