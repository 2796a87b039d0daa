"""The one warning that names what of the sources was not read."""

from collections.abc import Mapping

NO_TEXT = "it holds no text"
_NAMED_PER_CAUSE = 10


def unread_warnings(causes: Mapping[str, str]) -> tuple[str, ...]:
    """`causes` are by the source's name."""
    by_cause: dict[str, list[str]] = {}
    for name, cause in sorted(causes.items()):
        by_cause.setdefault(cause.rstrip("."), []).append(name)
    parts = []
    for cause, names in by_cause.items():
        more = f" and {len(names) - _NAMED_PER_CAUSE:,} more" if names[_NAMED_PER_CAUSE:] else ""
        parts.append(f"{', '.join(names[:_NAMED_PER_CAUSE])}{more} ({cause[:1].lower()}{cause[1:]})")
    return (f"Of the sources, these were not read, or not in full: {'; '.join(parts)}.",) if parts else ()
