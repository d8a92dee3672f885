"""Paints a scene as SVG, with the fonts of the live canvas: the picture shown until Python starts."""

from html import escape

from flagpca.drawing.marks import DASH, Clip, Dots, Layer, Lines, Mark, Pictures, Text, format_path
from flagpca.drawing.palette import FONT, ON_WHITE
from flagpca.drawing.scene import Scene
from flagpca.formatting import replace_unprintable

ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def paint_svg(scene: Scene, colours: dict[str, str]) -> str:
    body = "".join(_render_mark(mark, colours, f"c{index}") for index, mark in enumerate(scene.marks))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {scene.width:g} {scene.height:g}" '
        f'preserveAspectRatio="none" font-family="{FONT}" stroke-linejoin="round"><g>{body}</g></svg>'
    )


def paint_svg_file(scene: Scene) -> str:
    """Return `scene` as a standalone SVG document with a fixed size and a white background."""
    opening_tag = f'<svg width="{scene.width:g}" height="{scene.height:g}" style="background: #fff"'
    return opening_tag + paint_svg(scene, ON_WHITE).removeprefix("<svg")


def _render_mark(mark: Mark, colours: dict[str, str], clip_id: str) -> str:
    match mark:
        case Lines():
            dash = f' stroke-dasharray="{DASH[0]} {DASH[1]}"' if mark.dashed else ""
            return (
                f'<path d="{format_path(mark)}" fill="{colours.get(mark.fill or "", "none")}" '
                f'stroke="{colours.get(mark.stroke or "", "none")}" stroke-width="{mark.width}" '
                f'opacity="{mark.opacity}"{dash}/>'
            )
        case Dots():
            return f'<path d="{format_path(mark)}" fill="{colours[mark.colour]}" opacity="{mark.opacity}"/>'
        case Text():
            halo = f' stroke="{colours["paper"]}" stroke-width="3" paint-order="stroke"' if mark.halo else ""
            weight = ' font-weight="600"' if mark.bold else ""
            rotation = "rotate(-90)" if mark.vertical else ""
            return (
                f'<text transform="translate({mark.x:.1f} {mark.y:.1f}){rotation}" '
                f'y="{mark.baseline_offset:.1f}" font-size="{mark.size}" text-anchor="{ANCHORS[mark.anchor]}" '
                f'fill="{colours[mark.colour]}"{halo}{weight}>{escape(replace_unprintable(mark.text))}</text>'
            )
        case Pictures():
            return _render_pictures(mark) + (_render_mark(mark.make_frames(), colours, clip_id) if mark.framed else "")
        case Layer():
            return "".join(_render_mark(child, colours, clip_id) for child in mark.marks)
        case Clip():
            if mark.box is None:
                return "</g><g>"
            x, y, width, height = mark.box
            outline = f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"/>'
            return f'</g><clipPath id="{clip_id}">{outline}</clipPath><g clip-path="url(#{clip_id})">'


def _render_pictures(mark: Pictures) -> str:
    elements = []
    for bitmap, (x, y, width, height) in zip(mark.bitmaps, mark.boxes, strict=True):
        crisp = ' style="image-rendering:pixelated"' if width > bitmap.pixels.shape[1] else ""
        elements.append(
            f'<image x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
            f'opacity="{mark.opacity}" preserveAspectRatio="none"{crisp} '
            f'href="{bitmap.to_data_url(int(2 * max(width, height)) + 1)}"/>'
        )
    return "".join(elements)
