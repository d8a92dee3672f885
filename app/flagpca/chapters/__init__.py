"""Each chapter is a package with its Markdown and the Python for its figures and live values."""

BUILT_IN = ("basics", "flags", "geometry", "explore", "genes", "data")
WITH_DOWNLOADS = ("genes",)  # loaded when one of their figures is first visible, and only on a built site
