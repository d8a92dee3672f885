"""The labelled matrix, and the pixels and variants that its rows and columns stand for."""
