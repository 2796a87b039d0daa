"""Times of day, on either clock."""

import re

_TWELVE_HOUR = re.compile(r"\d ?[ap]\.?m\b", re.IGNORECASE)
_TWENTY_FOUR_HOUR = re.compile(r"(?<![\d:])([01]?\d|2[0-4]):([0-5]\d|0)(?![\d:]| ?[ap]\.?m\b)", re.IGNORECASE)


def has_twelve_hour_time(text: str) -> bool:
    return bool(_TWELVE_HOUR.search(text))


def with_twelve_hour_times(text: str) -> str:
    """Only where an hour past 12 shows which clock the text uses: a bare "7:30" may be either."""
    if not any(not 0 < int(time[1]) <= 12 for time in _TWENTY_FOUR_HOUR.finditer(text)):
        return text
    return _TWENTY_FOUR_HOUR.sub(_on_twelve_hours, text)


def _on_twelve_hours(time: re.Match[str]) -> str:
    hour, minute = int(time[1]), int(time[2])
    return f"{hour % 12 or 12}:{minute:02} {'PM' if 12 <= hour < 24 else 'AM'}"
