"""Reads files of tables, images and genotypes as samples.

`sources` opens files and archives, and `input_files` splits them by their role in a recipe. `registry` selects the
`protocol.Reader` that accepts them.
"""
