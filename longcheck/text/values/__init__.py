"""Quantities and dates, compared as values rather than as strings."""

from longcheck.text.values.arithmetic import Working, working_for
from longcheck.text.values.comparing import ValueComparison, compare_values, with_conversions
from longcheck.text.values.corrections import correction_for
from longcheck.text.values.parsing import values_in

__all__ = [
    "ValueComparison", "Working", "compare_values", "correction_for", "values_in", "with_conversions", "working_for",
]  # fmt: skip
