"""Loads libraries and bytecode into Pyodide."""
