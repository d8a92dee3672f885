"""Decides what a recipe leaves open, in three tiers.

1. A format profile gives the layout of a file whose signature it knows.
2. Otherwise rows are samples and numeric columns are variables. Only a proof departs from this plain reading.
3. A reason to doubt the plain reading, without a proof, raises `Question`.

`structure` finds the layout and the findings, and `selection` applies them beside the user's choices.
"""
