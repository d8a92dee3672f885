"""Selects, preprocesses and fits samples of any kind.

`upload` reads files, and passes the reading to `pipeline`. That runs the same steps for every kind of data, and calls
a `backend` (`tables`, `images` or `genotypes`) where they differ. The result is an `Analysis`, with its `Dataset`.
"""
