"""Renders the chapters as a page and a notebook."""
