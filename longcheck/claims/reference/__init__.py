"""Naming what "she", "its" and "the company" stand for."""
