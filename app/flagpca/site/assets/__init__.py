"""The scripts, styles and data that a site carries."""
