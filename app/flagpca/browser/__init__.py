"""The only Python that knows it runs in a browser."""
