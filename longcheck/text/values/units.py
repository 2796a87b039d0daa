"""The units that prose uses, and conversion between them by pint."""

import re
from functools import cache
from typing import Any

CURRENCIES = {"$": "dollar", "€": "euro", "£": "sterling", "¥": "yen", "₹": "rupee"}
_SPELLINGS = {
    r"%|per ?cent": "percent",
    r"(?:US )?dollars?|USD": "dollar",
    r"euros?|EUR": "euro",
    r"yuan|RMB|CNY": "yuan",
    r"° ?C|degrees? (?:Celsius|centigrade|C)": "degC",
    r"° ?F|degrees? (?:Fahrenheit|F)": "degF",
    r"km/h|kph|(?:km|kilomet(?:er|re)s?) (?:per|an) hour": "km/hour",
    r"mph|miles? (?:per|an) hour": "mile/hour",
    r"m/s|met(?:er|re)s? per second": "m/s",
    r"km/s|(?:km|kilomet(?:er|re)s?) per second": "km/s",
    r"km(?:2|²|\^2)|sq(?:uare|\.)? (?:km|kilomet(?:er|re)s?)": "km**2",
    r"m(?:2|²|\^2)|sq(?:uare|\.)? (?:m|met(?:er|re)s?)": "m**2",
    r"sq(?:uare|\.)? (?:mi|miles?)": "mile**2",
    r"sq(?:uare|\.)? (?:ft|feet|foot)": "foot**2",
    r"light[ -]years?": "light_year",
    r"nautical miles?": "nautical_mile",
    r"metric tons?": "tonne",
    r"feet|ft": "foot",
    r"lbs?": "pound",
    r"mins?": "minute",
    r"hrs?": "hour",
    r"mcg": "microgram",
}
# Pint reads these as they stand. It knows many more, such as "point" and "in", which in prose are seldom units.
_NAMES = (
    r"(?:kilo|centi|milli|micro|nano|mega|giga|tera)?(?:met(?:er|re)|gram|lit(?:er|re)|watt|byte|second)s?"
    r"|(?:mile|yard|acre|hectare|pound|ounce|tonne|gallon|minute|hour|day|week|month|year|kelvin)s?|foot|inch(?:es)?"
)
_SYMBOLS = r"[kcmn]?m|mi|[kmµ]?g|m[lL]|oz|ha|[kMGT]?Wh?|[kMGT]B|[kMG]?Hz|ms"
UNIT = rf"(?:{'|'.join(_SPELLINGS)}|{_NAMES}|(?-i:{_SYMBOLS}))(?![\w/])"


@cache
def unit_named(spelling: str) -> str:
    for pattern, name in _SPELLINGS.items():
        if re.fullmatch(pattern, spelling, re.IGNORECASE):
            return name
    if re.fullmatch(_SYMBOLS, spelling):
        return spelling
    return spelling.lower().replace("inches", "inch").removesuffix("s")


def convert(amount: float, unit: str, wanted: str) -> float | None:
    """None if the two units measure different things."""
    if unit == wanted:
        return amount
    if {unit, wanted} & {"", "percent", "date", "day of the year", "time of day", "rank", "yuan", *CURRENCIES.values()}:
        return None
    quantity = _registry().Quantity(amount, unit)
    return float(quantity.m_as(wanted)) if quantity.is_compatible_with(wanted) else None


@cache
def _registry() -> Any:
    import pint  # slow to load, and few claims need it

    return pint.UnitRegistry()
