"""The mathematics: numpy only, with no knowledge of flags or of the page."""
