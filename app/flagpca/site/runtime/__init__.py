"""Packs Python for the browser."""
