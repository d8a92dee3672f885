"""The matplotlib backend of code cells. Showing a figure appends it to the output and closes it."""

import sys
from base64 import b64encode
from io import BytesIO

from matplotlib import pyplot
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from flagpca.lesson.cells import Output
from flagpca.lesson.markup import tag


class FigureManager(FigureManagerBase):
    def show(self) -> None:
        figure = self.canvas.figure
        pyplot.close(figure)
        figure.savefig(png := BytesIO(), format="png", dpi=150, bbox_inches="tight")
        if isinstance(sys.stdout, Output):
            url = "data:image/png;base64," + b64encode(png.getvalue()).decode()
            sys.stdout.add(tag("img", src=url, alt="Your plot", class_="plot"))


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager  # type: ignore[assignment, unused-ignore]
