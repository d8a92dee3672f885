"""Templates for the notes about a set of images. The value `images` is EVERY_IMAGE, IMAGE_NAMES or IMAGE_COUNT."""

from flagpca.messages.message import Template

EVERY_IMAGE = Template("images.every_image", "every image")
IMAGE_NAMES = Template("images.image_names", "{names:quoted_list}")
IMAGE_COUNT = Template("images.image_count", "{count:,} images")

FILE_EXCLUDED = Template("images.file_excluded", "“{name}” was left out: {reason}.")
FILES_EXCLUDED = Template(
    "images.files_excluded", "{count:,} files were left out, each because {reason}: {items:quoted}."
)
SCALE = Template("images.scale", "A value of {black} was taken as black and {white} as white in {images}.")
MIXED_SCALES = Template(
    "images.mixed_scales", "The images are not all stored in the same way, so their brightness may not compare."
)

FIRST_PAGE = Template("images.first_page", "Only the first page was used from {images}.")
FIRST_FRAME = Template("images.first_frame", "Only the first frame of the animation was used from {images}.")
DAMAGED_EXIF = Template(
    "images.damaged_exif", "The camera's tags are damaged in {images}, so nothing was done to turn the picture upright."
)
PROFILE_APPLIED = Template(
    "images.profile_applied", "The colours were converted to sRGB from the colour profile in {images}."
)
PROFILE_IGNORED = Template(
    "images.profile_ignored",
    "The colour profile in {images} could not be applied here, so the colours were taken as they are stored.",
)
STRETCHED = Template("images.stretched", "To fit the set's usual shape, the proportions were changed in {images}.")
MISSING_PIXELS = Template(
    "images.missing_pixels", "Pixels that have no value, such as NaN, were taken as black in {images}."
)
OUTLIERS_CLIPPED = Template(
    "images.outliers_clipped",
    "Stray pixels far outside the range of the rest were taken as white or black in {images}.",
)
LOW_CONTRAST = Template(
    "images.low_contrast",
    "Almost no contrast is left in {images}, because other images on the same scale have a far wider range.",
)
# The remarks that can apply to one image, in the order of their notes.
REMARKS = (
    *(FIRST_PAGE, FIRST_FRAME, DAMAGED_EXIF, PROFILE_APPLIED, PROFILE_IGNORED),
    *(STRETCHED, MISSING_PIXELS, OUTLIERS_CLIPPED, LOW_CONTRAST),
)
