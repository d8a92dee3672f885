"""Scenes of plain marks, and the painters that need no browser."""
