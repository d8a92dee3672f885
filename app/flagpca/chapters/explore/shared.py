"""The figures shared with uploaded images, registered for the flags."""

from flagpca.chapters.flags.selection import FLAGS, fill_flag_menu, get_gallery, make_flag_menu
from flagpca.drawing.scene import Scene
from flagpca.figures.controls import make_walk_sliders
from flagpca.figures.eigenpictures import draw_eigenpictures
from flagpca.figures.rank import draw_reconstruction
from flagpca.figures.scree import draw_scree
from flagpca.figures.walk import draw_walk
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import NumberInput, make_row
from flagpca.lesson.state import State


@figure("scree")
def draw_flag_scree(state: State, width: float) -> Scene:
    return draw_scree(state, width, get_gallery(state).model.explained_variance_ratio)


@figure("eigenflags", make_row(NumberInput("Start from component", FLAGS.first_component)))
def draw_eigenflags(state: State, width: float) -> Scene:
    return draw_eigenpictures(state, width, FLAGS)


@figure("walk", below=[make_walk_sliders(FLAGS)])
def draw_flag_walk(state: State, width: float) -> Scene:
    return draw_walk(state, width, FLAGS)


@figure("rank", make_row(make_flag_menu("rank"), NumberInput("Components", FLAGS.kept)))
def draw_flag_rank(state: State, width: float) -> Scene:
    return fill_flag_menu(draw_reconstruction(state, width, FLAGS), state, "rank")
