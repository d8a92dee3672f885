"""The messages between the page and its workers. static/js/protocol.js has the same types for JavaScript.

A message is JSON, followed by any binary attachments. A request's `type` selects its entry in `handlers.HANDLERS`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NotRequired, Protocol, TypedDict

from flagpca.browser.serialization import Serialized
from flagpca.lesson.chapter import Outline

if TYPE_CHECKING:
    from flagpca.lesson.notebook import Template
    from flagpca.lesson.questions import Question
    from flagpca.lesson.work import Work
    from flagpca.recipe.edits import Status


class Site(TypedDict):
    """The configuration that arrives once, with the port."""

    outline: Outline
    flagcdn: str | None
    flags: NotRequired[str]  # the URL of the directory with the site's copies
    genomes: NotRequired[str | None]
    defaults: NotRequired[dict[str, str]]


@dataclass(frozen=True)
class Response[Message]:
    """The result of a handler. Each attachment is bytes, a `Serialized` object, or a promise of an ImageBitmap."""

    message: Message
    attachments: Sequence[object] = ()


class ProgressReporter(Protocol):
    """Sends a progress message: `text` names the current step, and `share` is the completed fraction, if known."""

    def __call__(self, text: str, share: float | None, /, *attachments: bytes | Serialized) -> None: ...


# Requests to the lesson's worker. The message of each response is a `LessonReply`.


class View(TypedDict):
    theme: str
    motion: bool
    width: int  # the layout width of the figures
    pixels: int  # the width of each canvas in device pixels
    parts: list[str]  # every chapter, panel and figure on the page
    visible: list[str]
    tables: list[str]  # the figures whose table of numbers is open


class ViewFields(TypedDict):
    view: View


class FigureFields(ViewFields):
    figure: str


class OpenRequest(ViewFields):
    type: Literal["open"]
    link: str


class SetRequest(ViewFields):
    type: Literal["set"]
    part: str
    texts: dict[str, str]


class ActionRequest(ViewFields):
    """An attached File or serialized object replaces `value`."""

    type: Literal["action"]
    part: str
    name: str
    value: NotRequired[object]


class HoverRequest(FigureFields):
    type: Literal["hover"]
    position: list[float]


class PressRequest(FigureFields):
    type: Literal["press"]
    position: list[float]


class DragRequest(FigureFields):
    type: Literal["drag"]
    path: list[list[float]]


class ZoomRequest(FigureFields):
    type: Literal["zoom"]
    position: list[float]
    factor: float


class KeyRequest(FigureFields):
    type: Literal["key"]
    key: str


class PaintRequest(ViewFields):
    type: Literal["paint"]


class IdleRequest(ViewFields):
    type: Literal["idle"]


class ResultRequest(ViewFields):
    type: Literal["result"]
    name: str


class LinkRequest(ViewFields):
    type: Literal["link"]
    watch: str  # a later reply lists this name in `outdated`, when the requested value has changed


class FingerprintRequest(ViewFields):
    type: Literal["fingerprint"]
    code: str
    watch: str
    part: NotRequired[str]


class VariablesRequest(ViewFields):
    type: Literal["variables"]
    code: str
    watch: NotRequired[str]
    part: NotRequired[str]


class SceneRequest(ViewFields):
    type: Literal["scene"]
    part: str


class SnapshotRequest(ViewFields):
    type: Literal["snapshot"]
    part: str


class NotebookRequest(ViewFields):
    type: Literal["notebook"]
    template: Template
    edits: dict[str, str]
    address: str
    withOwnData: bool


class WorkRequest(ViewFields):
    type: Literal["work"]
    work: Work


class PaintedFigure(TypedDict):
    width: float
    height: float
    theme: str
    description: str
    handles: list[str]


class TooltipReply(TypedDict):
    text: str
    box: list[float]


class LessonReply[Value](TypedDict):
    """An image is attached for each of `figures`, followed by the handler's attachments."""

    value: Value | None  # None after a refusal
    refusal: str  # the message of an InputError, or ""
    notices: list[str]
    figures: dict[str, PaintedFigure]
    slots: dict[str, str]
    limits: dict[str, int]
    controls: dict[str, str]
    link: str
    kind: str
    outdated: list[str]
    more: Literal["now", "later"] | None  # "now" asks for a paint request, and "later" for an idle request


# Jobs: requests to any other worker.


class PrepareCodeRequest(TypedDict):
    type: Literal["prepare-code"]


class CellRequest(TypedDict):
    """The serialized variables are attached, as they are for the next three requests."""

    type: Literal["cell"]
    code: str


class QuestionRequest(TypedDict):
    type: Literal["question"]
    question: Question
    response: str


class ScipyRequest(TypedDict):
    type: Literal["scipy"]


class SklearnRequest(TypedDict):
    type: Literal["sklearn"]


class SlideRequest(TypedDict):
    """The serialized scene is attached."""

    type: Literal["slide"]
    format: str


class CellReply(TypedDict):
    printed: str
    html: str
    error: str
    spoilsPython: bool  # whether the worker must be restarted


class PrepareFilesRequest(TypedDict):
    type: Literal["prepare-files"]


class DecodePhotosRequest(TypedDict):
    """The bytes of each photo are attached."""

    type: Literal["decode-photos"]
    names: list[str]
    size: list[int]


class UploadFields(TypedDict):
    """Identifies an upload and its recipe. A File is attached for each of `paths`."""

    id: int
    firstId: int  # the id before any files were added or removed
    hasOwnFiles: bool
    paths: list[str]
    example: str  # empty for the user's files
    about: NotRequired[str]
    preset: str  # the lecturer's recipe
    options: str  # a link's recipe, which replaces `preset`
    standardize: NotRequired[bool]  # a link's override of either
    recipe: NotRequired[str]  # JSON from an earlier reply, which replaces the three fields above
    edit: NotRequired[tuple[str, str | bool | list[str]] | tuple[str, str, str]]  # the fields of an `Edit` of `recipe`
    fingerprint: NotRequired[int]  # of the displayed result


class ListPhotosRequest(UploadFields):
    type: Literal["list-photos"]


class StorePhotosRequest(UploadFields):
    """The results of "decode-photos" are attached instead of the files."""

    type: Literal["store-photos"]


class AnalyseRequest(UploadFields):
    type: Literal["analyse"]
    hasResult: bool  # whether `recipe` was accepted
    canUndo: bool  # whether the recipe before it was accepted
    firstColumn: NotRequired[int]  # of the preview, 1-based


class ShuffleRequest(UploadFields):
    type: Literal["shuffle"]


class DownloadRequest(UploadFields):
    type: Literal["download"]
    file: str
    settings: str  # of the figures in a report, as a query string


class Photo(TypedDict):
    name: str
    index: int  # in `paths`


class PhotoListReply(TypedDict):
    photos: list[Photo]
    size: list[int]  # the width and height to decode them at


class RecipeLink(TypedDict):
    options: str
    standardised: bool


class AnalyseReply(TypedDict):
    """If `status` is "accepted", the reply has `link` and `fingerprint`, and the serialized dataset is attached."""

    status: Status
    message: str
    recipe: NotRequired[str]
    isEdited: NotRequired[bool]
    hasData: NotRequired[bool]
    preview: NotRequired[str]
    link: NotRequired[RecipeLink]
    fingerprint: NotRequired[int]


class CloseRequest(TypedDict):
    """Closes the port of an embed that shared a worker."""

    type: Literal["close"]


type LessonRequest = (
    OpenRequest
    | SetRequest
    | ActionRequest
    | HoverRequest
    | PressRequest
    | DragRequest
    | ZoomRequest
    | KeyRequest
    | PaintRequest
    | IdleRequest
    | ResultRequest
    | LinkRequest
    | FingerprintRequest
    | VariablesRequest
    | SceneRequest
    | SnapshotRequest
    | NotebookRequest
    | WorkRequest
)
type JobRequest = (
    PrepareCodeRequest
    | CellRequest
    | QuestionRequest
    | ScipyRequest
    | SklearnRequest
    | SlideRequest
    | PrepareFilesRequest
    | DecodePhotosRequest
    | ListPhotosRequest
    | StorePhotosRequest
    | AnalyseRequest
    | ShuffleRequest
    | DownloadRequest
)
type Request = LessonRequest | JobRequest | CloseRequest
