"""Writes an analysis as a summary, a report, result files and a script."""
