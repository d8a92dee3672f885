"""Paints a scene on a canvas in the worker, and hands the page the finished image."""

from collections.abc import Callable
from functools import cache
from itertools import groupby
from math import pi
from operator import attrgetter
from typing import Any
from weakref import WeakKeyDictionary, finalize

import js
from pyodide.ffi import to_js

from flagpca.browser.rendering.textures import Textures
from flagpca.drawing.marks import BASELINE_OFFSET, DASH, Box, Clip, Dots, Layer, Lines, Pictures, Text, format_path
from flagpca.drawing.palette import FONT
from flagpca.drawing.rasterization import rasterize_dots
from flagpca.drawing.scene import Scene

MAX_VECTOR_DOTS = 1000
get_text_style = attrgetter("anchor", "colour", "size", "bold", "vertical", "halo")


class CanvasPainter:
    """Each method paints a run of marks of one kind, so that they share the work of setting up."""

    def __init__(self) -> None:
        self._canvas = js.OffscreenCanvas.new(1, 1)
        context = self._context = self._canvas.getContext("2d", willReadFrequently=True)  # no GPU to wait for
        # Looking these up in JavaScript takes longer than calling them.
        self._new_path, self._fill, self._stroke = js.Path2D.new, context.fill, context.stroke
        self._fill_text, self._stroke_text, self._draw_image = context.fillText, context.strokeText, context.drawImage
        self._snapshot = js.createImageBitmap
        self._methods: dict[type, Callable[[Any], None]] = {
            Lines: self._draw_lines,
            Dots: self._draw_dots,
            Text: self._draw_texts,
            Pictures: self._draw_pictures,
            Clip: self._draw_clips,
        }
        self._textures = Textures()
        self._layers: WeakKeyDictionary[Layer, tuple[object, Any]] = WeakKeyDictionary()
        self._colours: dict[str, str] = {}
        self._view, self._scale = Box(0, 0, 1, 1), 1.0
        self._styles: dict[str, object] = {}

    def paint(self, scene: Scene, colours: dict[str, str], pixel_width: int) -> Any:
        """Return the promise of an ImageBitmap. Taking the canvas's own pixels would cost 2 ms for new ones."""
        self._draw(scene, colours, pixel_width)
        return self._snapshot(self._canvas)

    def _draw(self, scene: Scene, colours: dict[str, str], pixel_width: int) -> None:
        layers = [
            self._get_layer_image(mark, scene, colours, pixel_width) for mark in scene.marks if type(mark) is Layer
        ]
        self._colours, self._styles = colours, {}
        self._view, self._scale = Box(0, 0, scene.width, scene.height), pixel_width / scene.width
        size = pixel_width, round(scene.height * self._scale)
        if size != (self._canvas.width, self._canvas.height):
            self._canvas.width, self._canvas.height = size
        self._context.resetTransform()
        self._context.clearRect(0, 0, *size)
        self._set_styles(globalAlpha=1, lineJoin="round")
        for layer in layers:
            self._draw_image(layer, 0, 0)
        self._context.scale(self._scale, self._scale)
        for kind, marks in groupby(scene.marks, type):
            if kind is not Layer:
                self._methods[kind](list(marks))

    def _get_layer_image(self, layer: Layer, scene: Scene, colours: dict[str, str], pixel_width: int) -> Any:
        cache_key, image = self._layers.get(layer, (None, None))
        if cache_key != (colours, pixel_width):
            self._draw(Scene(scene.width, scene.height, marks=layer.marks), colours, pixel_width)
            image = self._canvas.transferToImageBitmap()
            self._layers[layer] = (colours, pixel_width), image
            finalize(layer, image.close)
        return image

    def _set_styles(self, **styles: object) -> None:
        """Set only what changed, since each call into JavaScript costs microseconds."""
        for name, value in styles.items():
            if self._styles.get(name) != value:
                self._styles[name] = value
                setattr(self._context, name, value)

    def _draw_clips(self, marks: list[Clip]) -> None:
        for mark in marks:
            if mark.box is None:
                self._context.restore()
                self._styles = {}
            else:
                self._context.save()
                self._context.beginPath()
                self._context.rect(*map(float, mark.box))
                self._context.clip()

    def _draw_lines(self, marks: list[Lines]) -> None:
        for mark in marks:
            path = self._new_path(format_path(mark))
            if mark.fill:
                self._set_styles(globalAlpha=mark.opacity, fillStyle=self._colours[mark.fill])
                self._fill(path)
            if mark.stroke:
                self._set_styles(globalAlpha=mark.opacity, strokeStyle=self._colours[mark.stroke], lineWidth=mark.width)
                if mark.dashed:
                    self._context.setLineDash(to_js(DASH))
                self._stroke(path)
                if mark.dashed:
                    self._context.setLineDash(to_js([]))

    def _draw_dots(self, marks: list[Dots]) -> None:
        marks = [mark for mark in marks if len(mark.centres)]
        if sum(len(mark.centres) for mark in marks) > MAX_VECTOR_DOTS:
            pixels, box = rasterize_dots(marks, self._colours, min(self._scale, 2), self._view)
            self._set_styles(globalAlpha=1, imageSmoothingEnabled=self._scale > 2)
            self._draw_image(self._textures.get_temporary_image(pixels), 0, 0, *pixels.shape[1::-1], *box)
            return
        for mark in marks:
            self._set_styles(globalAlpha=mark.opacity, fillStyle=self._colours[mark.colour])
            self._fill(self._new_path(format_path(mark)))

    def _draw_texts(self, marks: list[Text]) -> None:
        for style, group in groupby(marks, get_text_style):
            anchor, colour, size, bold, vertical, halo = style
            self._set_styles(
                globalAlpha=1, font=_format_font(size, bold), textAlign=anchor, fillStyle=self._colours[colour]
            )
            if halo:
                self._set_styles(strokeStyle=self._colours["paper"], lineWidth=3)
            if vertical:
                self._context.rotate(-pi / 2)
            baseline_offset = BASELINE_OFFSET * size
            for mark in group:
                x, y = (-float(mark.y), float(mark.x)) if vertical else (float(mark.x), float(mark.y))
                if halo:
                    self._stroke_text(mark.text, x, y + baseline_offset)
                self._fill_text(mark.text, x, y + baseline_offset)
            if vertical:
                self._context.rotate(pi / 2)

    def _draw_pictures(self, marks: list[Pictures]) -> None:
        for mark in marks:
            if not mark.bitmaps:
                continue
            bitmaps, zoom = mark.bitmaps, float(mark.boxes[:, 2].max()) / mark.bitmaps[0].pixels.shape[1]
            self._set_styles(globalAlpha=mark.opacity, imageSmoothingEnabled=zoom <= 1)
            while 0 < zoom * self._scale < 0.5:  # the canvas's quick filter would skip pixels
                bitmaps, zoom = [bitmap.half_size for bitmap in bitmaps], 2 * zoom
            for image, box in zip(self._textures.get_images(bitmaps), mark.boxes.tolist(), strict=True):
                self._draw_image(image, *box)
            if mark.framed:
                self._draw_lines([mark.make_frames()])


@cache
def _format_font(size: float, bold: bool) -> str:
    return f"{600 if bold else 400} {size}px {FONT}"
