"""Input files behind one interface, `Source`: on disk, in the browser, or inside a zip or gzip archive."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from gzip import GzipFile
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from flagpca.errors import InputError
from flagpca.readers.manifest import is_manifest, list_generated_paths

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
CHUNK_SIZE = 1 << 22
# What zipfile and gzip raise for a corrupt archive.
ARCHIVE_ERRORS = (OSError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
ZIP_UTF8_FLAG = 0x800

type Progress = Callable[[str, float | None], None]  # takes a status text, and the completed fraction if it is known


def ignore_progress(text: str, fraction: float | None) -> None:
    """Do nothing. This is the default `Progress`."""


class Source(NamedTuple):
    """A file that is read on demand, up to `MAX_FILE_BYTES`."""

    path: str  # relative, with forward slashes
    size: int | None  # unknown for a gzip, until it is unpacked
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    stored_size: int = 0  # of a gzip
    disk_path: Path | None = None  # absolute
    is_generated: bool = False  # listed in the manifest of a flagpca command

    @classmethod
    def from_bytes(cls, path: str, content: bytes) -> Source:
        return cls(path, len(content), partial(BytesIO, content))

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    def read(self, count: int = MAX_FILE_BYTES + 1) -> bytes:
        """Return up to `count` bytes. Raise InputError with a reason that can follow the file's name."""
        return _concatenate(self._read_chunks(count))

    def read_all(self) -> bytes:
        """Return the content. Raise InputError with a whole sentence that names the file."""
        return _concatenate(self.read_chunks())

    def read_chunks(self) -> Iterator[bytes]:
        try:
            yield from self._read_chunks(MAX_FILE_BYTES + 1)
        except InputError as reason:
            raise InputError(f"“{self.path}” was not read: {reason}.") from None

    def _read_chunks(self, count: int) -> Iterator[bytes]:
        size_error = InputError(f"it is larger than the limit of {MAX_FILE_BYTES // 10**6} MB for one file")
        if (self.size or 0) > MAX_FILE_BYTES:
            raise size_error
        if self.size is not None:
            count = min(count, self.size)
        byte_count = 0
        try:
            with self.open() as stream:
                while chunk := stream.read(min(count - byte_count, CHUNK_SIZE)):
                    byte_count += len(chunk)
                    yield chunk
        except PermissionError:
            raise InputError("you are not allowed to open it") from None
        except NotImplementedError:
            raise InputError("it is compressed in a way that cannot be read here") from None
        except RuntimeError:  # zipfile has no specific exception for encryption
            raise InputError("it needs a password") from None
        except ARCHIVE_ERRORS:
            raise InputError("it is damaged or incomplete") from None
        if byte_count > MAX_FILE_BYTES:
            raise size_error


def list_disk_sources(path: Path, excluded_paths: Iterable[Path] = ()) -> list[Source]:
    """Return the file at `path`, or all files in that directory except those under `excluded_paths`."""
    if not path.exists():
        raise InputError(f"There is no file or folder called “{path}”.")
    root, files = path.parent, [path]
    if path.is_dir():
        root, files = path, list(filter(Path.is_file, path.rglob("*")))
        for excluded_path in set(map(Path.resolve, excluded_paths)) - {path.resolve()}:
            files = [file for file in files if not file.resolve().is_relative_to(excluded_path)]
    return [
        Source(
            file.relative_to(root).as_posix(),
            file.stat().st_size,
            partial(_open_buffered, file),
            disk_path=file.absolute(),
        )
        for file in files
    ]


def _open_buffered(path: Path) -> IO[bytes]:
    return path.open("rb")


def find_sources(name: str, sources: list[Source]) -> list[Source]:
    """Return the file called `name`, or all files in the directory or archive of that name.

    `name` may omit leading directories, but a match of the whole path takes precedence.
    """
    pattern = "/" + re.sub(r"(?i)\.(zip|b?gz)$", "", name.strip("/")) + "/"
    file_matches = [source for source in sources if f"/{source.path}/".endswith(pattern)]
    matches = file_matches or [source for source in sources if pattern in f"/{source.path}"]
    if not matches:
        raise InputError(f"There is no file called “{name}”.")
    return [source for source in matches if f"/{source.path}/" == pattern] or matches


def expand_sources(sources: list[Source]) -> list[Source]:
    """Return `sources` with archives replaced by their members and without hidden files, in natural sort order."""
    expanded: list[Source] = []
    for source in _mark_generated(sources):
        expanded += _iter_zip_members(source) if source.suffix == ".zip" else [source]
    expanded = _mark_generated(expanded)
    expanded = [_wrap_gzip(source) if source.suffix in (".gz", ".bgz") else source for source in expanded]
    visible = [source for source in expanded if len(expanded) == 1 or not _is_hidden(source.path)]
    return sorted(visible, key=_get_natural_sort_key)


def _get_natural_sort_key(source: Source) -> tuple[str, str]:
    """Return a key that ignores case and sorts "2" before "10". natsort would cost the page one more download."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), source.path.lower()), source.path


def exclude_generated(sources: list[Source], requested_name: str | None = None) -> list[Source]:
    """Return `sources` without the output of flagpca's commands, unless it is all that there is.

    If `requested_name` matches only generated files, those in their directories are kept too.
    """
    originals = [source for source in sources if not source.is_generated]
    if not requested_name or len(originals) == len(sources):
        return originals or sources
    matches = find_sources(requested_name, sources)
    if not all(match.is_generated for match in matches):
        return originals
    directories = {PurePosixPath(match.path).parent for match in matches}
    return [source for source in sources if not source.is_generated or PurePosixPath(source.path).parent in directories]


def _mark_generated(sources: list[Source]) -> list[Source]:
    generated_paths: set[str] = set()
    for source in sources:
        if is_manifest(source.path):
            with suppress(InputError):  # an invalid manifest excludes no file
                generated_paths.update(list_generated_paths(source.path, source.read()))
    return [source._replace(is_generated=True) if source.path in generated_paths else source for source in sources]


def open_zip(name: str, stream: IO[bytes]) -> ZipFile:
    """Open `stream`. Raise InputError about `name` if it is corrupt or unpacks to over `MAX_UNPACKED_BYTES`."""
    try:
        archive = ZipFile(stream)
    except ARCHIVE_ERRORS:
        raise InputError(f"“{name}” is damaged, incomplete or protected by a password.") from None
    # No member is ever read past the size that it declares here.
    unpacked_size = sum(member.file_size for member in archive.infolist())
    if unpacked_size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"“{name}” unpacks to {unpacked_size / 1e9:.1f} GB, and the limit is {MAX_UNPACKED_BYTES // 10**9} GB."
        )
    return archive


def _iter_zip_members(source: Source) -> Iterator[Source]:
    archive = open_zip(source.path, source.open().__enter__())  # it stays open for its members
    directory = source.path[: -len(".zip")]
    for member in archive.infolist():
        if not member.is_dir():
            yield Source(
                f"{directory}/{_decode_member_name(member)}",
                member.file_size,
                partial(archive.open, member),
                is_generated=source.is_generated,
            )


def _wrap_gzip(source: Source) -> Source:
    @contextmanager
    def open_decompressed() -> Iterator[IO[bytes]]:
        with source.open() as compressed:
            yield cast(IO[bytes], GzipFile(fileobj=compressed))

    return source._replace(
        path=source.path[: -len(source.suffix)], size=None, open=open_decompressed, stored_size=source.size or 0
    )


def _concatenate(chunks: Iterable[bytes]) -> bytes:
    """Join `chunks` without holding the content twice, as `bytes.join` would."""
    content = BytesIO()
    content.writelines(chunks)
    return content.getvalue()


def _decode_member_name(member: ZipInfo) -> str:
    """Return the path of `member`. macOS writes names in UTF-8 without setting `ZIP_UTF8_FLAG`."""
    if member.flag_bits & ZIP_UTF8_FLAG:
        name = member.filename
    else:
        name = member.orig_filename.encode("cp437").decode(errors="replace")
    return name.replace("\\", "/").removeprefix("./")


def _is_hidden(path: str) -> bool:
    return any(
        part.startswith((".", "~$")) or part.lower() in ("__macosx", "thumbs.db", "desktop.ini")
        for part in path.split("/")
    )
