"""Parses and checks the chapters."""
