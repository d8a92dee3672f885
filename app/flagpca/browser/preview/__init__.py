"""The HTML controls that show and edit a recipe."""
