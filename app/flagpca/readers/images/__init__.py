"""Reads image files. `decoding` reads one file, and `image_set` converts many to one size and scale."""
