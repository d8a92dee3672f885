"""Figures that more than one chapter draws."""
