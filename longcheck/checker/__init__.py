"""Wiring the stages from settings: the only place that chooses among implementations."""

from longcheck.checker.checking import Checker, check

__all__ = ["Checker", "check"]
