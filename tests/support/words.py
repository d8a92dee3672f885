import re

# How Python writes a number that is not finite, even in "nan%" or "(-inf,".
NON_FINITE_PATTERN = re.compile(r"\b(nan|inf)\b")
