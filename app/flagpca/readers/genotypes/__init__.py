"""Reads genotype files into packed calls. `files` detects the format, and each format has its own module."""
