"""The figures shared with uploaded images, registered for the flags."""

from flagpca.chapters.flags.picker import PICKER
from flagpca.chapters.flags.selection import FLAGS, fill_flag_menu, make_flag_menu
from flagpca.drawing.scene import Scene
from flagpca.figures.average import draw_average
from flagpca.figures.controls import ZOOM, make_axis_menus
from flagpca.figures.picture_map import draw_picture_map
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Checkbox, Group, Slot, make_row
from flagpca.lesson.state import State


@figure("opening")
def draw_opening(state: State, width: float) -> Scene:
    return draw_picture_map(state, width, FLAGS, is_brief=True)


@figure("average", make_row(make_flag_menu("average")))
def draw_average_flag(state: State, width: float) -> Scene:
    return fill_flag_menu(draw_average(state, width, FLAGS), state, "average")


@figure(
    "map",
    Group("div", *PICKER, class_="picker", data_panel="flag-picker"),
    make_row(*make_axis_menus(FLAGS), Checkbox("Colour by region", FLAGS.map.coloured), ZOOM),
    below=[Slot("neighbours", class_="neighbours")],
)
def draw_flag_map(state: State, width: float) -> Scene:
    return draw_picture_map(state, width, FLAGS)
