"""Giving list items, label lines, table cells and bare answers the context that their layout implies."""
