"""Quantities and dates, compared as values rather than as strings."""

from longcheck.text.values.comparing import ValueComparison, compare_values, respell
from longcheck.text.values.parsing import values_in

__all__ = ["ValueComparison", "compare_values", "respell", "values_in"]
