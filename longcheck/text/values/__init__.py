"""Quantities and dates, compared as values rather than as strings."""

from longcheck.text.values.comparing import ValueComparison, compare_values, with_conversions
from longcheck.text.values.parsing import values_in

__all__ = ["ValueComparison", "compare_values", "values_in", "with_conversions"]
