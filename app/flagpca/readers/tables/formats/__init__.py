"""File formats that a signature identifies: their profiles, and the readers of those that are not plain tables."""
