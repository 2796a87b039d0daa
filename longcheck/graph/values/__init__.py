"""Quantities and dates, compared as values rather than as strings."""

from longcheck.graph.values.comparing import Comparison, compare_values, respell
from longcheck.graph.values.parsing import values_in

__all__ = ["Comparison", "compare_values", "respell", "values_in"]
