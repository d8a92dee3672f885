"""`fit` compared with dgemm and scikit-learn, in one browser page."""

from functools import partial
from timeit import timeit

import numpy as np
from sklearn.decomposition import PCA

from flagpca import fit

LOAD_FLAGS = """
import numpy as np
from pyodide.http import pyfetch
from sklearn.decomposition import PCA

from flagpca import fit
from flagpca.datasets.countries import PRESETS
from flagpca.samples.vectors import decode_flag

pngs = [await (await pyfetch(f"../w160/{code}.png")).bytes() for code in PRESETS["world"]]
flags = np.array([decode_flag(png).ravel() for png in pngs])
centred = (flags - flags.mean(axis=0)) / 256
random = np.random.default_rng(0)
tall, wide = random.normal(5, 2, (50_000, 50)), random.normal(5, 2, (100, 20_000))
"""

# Random crops of the flags, each with its own brightness and noise, simulate a directory of images.
MAKE_IMAGES = """
from contextlib import suppress

from PIL import Image

from flagpca.analysis.images import ImageBackend
from flagpca.analysis.pipeline import run_pipeline
from flagpca.readers.images.image_set import build_image_samples
from flagpca.readers.images.reader import ImageReading
from flagpca.recipe.recipe import Recipe
from flagpca.samples.bitmap import Bitmap
from flagpca.samples.gallery import ImageSample

def crop_flag(index):
    box = (*random.uniform(0, 20, 2), *((90, 60) - random.uniform(0, 20, 2)))
    pixels = np.asarray(Image.fromarray(decode_flag(pngs[index % len(pngs)])).resize((90, 60), box=box))
    noisy = pixels * random.uniform(0.5, 0.9) + random.uniform(0, 25, pixels.shape)
    return ImageSample(str(index), "", "", Bitmap(np.uint8(noisy)))

def analyse_images(show_preview=None):
    reading = ImageReading("images", build_image_samples(images, []), Recipe(), images=images)
    return run_pipeline(ImageBackend(reading), show_preview)

class PreviewReady(Exception):
    pass

def stop_at_preview(dataset):
    raise PreviewReady

def compute_preview():
    with suppress(PreviewReady):
        analyse_images(stop_at_preview)

images = list(map(crop_flag, range(1000)))
rows = np.array([image.vector for image in images])
"""


def open_baseline_page(bench, context):
    page = bench.open_page(context, "baselines/compute.html")
    page.evaluate("code => prepare(code)", LOAD_FLAGS)
    return page


def create_dgemm_timer(page):
    """Return a function that times X Xᵀ on the 250 flags, in whichever layout suits dgemm better."""
    time_dgemm = partial(page.evaluate, "order => timeDgemm(order)")
    return partial(time_dgemm, min(["row-major", "column-major"] * 2, key=time_dgemm))


def benchmark_cpython(bench):
    rng = np.random.default_rng(1)
    for shape in ((30, 4), (250, 16_200), (50_000, 50), (1_500, 1_200)):
        rows = rng.normal(5, 2, shape)
        functions = (lambda rows: fit(rows).scores, PCA().fit_transform)
        elapsed, baseline = bench.measure_interleaved(
            *(partial(timeit, partial(function, rows), number=1) for function in functions)
        )
        title = "CPython: `fit` and every score, {:,} × {:,}".format(*shape)
        bench.report_ratio(title, 1000 * elapsed, "`PCA().fit_transform`", 1000 * baseline)


def run(bench):
    benchmark_cpython(bench)
    with bench.launch_browser() as context:
        page = open_baseline_page(bench, context)

        def create_timer(code):
            return partial(page.evaluate, "code => timePython(code)", code)

        full_fit = "model = fit({0}); model.scores, model.components"
        elapsed, full_elapsed, dgemm = bench.measure_interleaved(
            create_timer("fit(flags).leading(10)"), create_timer(full_fit.format("flags")), create_dgemm_timer(page)
        )
        bench.report_ratio(
            "250 flags to ten components' scores and loadings", elapsed, "X Xᵀ by dgemm", dgemm, target=6
        )
        bench.report_ratio("… and to all of them", full_elapsed, "X Xᵀ by dgemm", dgemm)
        for name, shape in (("flags", "250 × 16,200"), ("tall", "50,000 × 50"), ("wide", "100 × 20,000")):
            codes = (f"fit({name})", full_fit.format(name), f"PCA().fit({name})", f"PCA().fit_transform({name})")
            elapsed, full_elapsed, baseline, full_baseline = bench.measure_interleaved(*map(create_timer, codes))
            target = 2 if name == "wide" else 5
            bench.report_ratio(f"`fit`, {shape}", elapsed, "scikit-learn's `PCA().fit`", baseline, target=target)
            bench.report_ratio("… and every score and loading read", full_elapsed, "`fit_transform`", full_baseline)

        page.evaluate("code => prepare(code)", MAKE_IMAGES)
        elapsed, baseline = bench.measure_interleaved(
            create_timer("compute_preview()"), create_timer("PCA(2).fit_transform(rows)")
        )
        bench.report_ratio(
            "First map of 1,000 images, after decoding", elapsed, "scikit-learn's `PCA(2)`", baseline, target=2
        )
        (full_elapsed,) = bench.measure_interleaved(create_timer("analyse_images()"))
        bench.report_value("… and then all their components", full_elapsed)
