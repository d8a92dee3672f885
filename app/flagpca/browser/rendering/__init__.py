"""Paints scenes on canvases."""
