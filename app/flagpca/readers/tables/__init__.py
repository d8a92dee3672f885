"""From a file to a matrix.

`text`, `workbook` and `formats` split a file into cells, and `grid` reads the numbers in them. `inference` completes
the recipe, `conversions` reshapes and recodes as it says, and `table` follows the rest.
"""
