"""Limits the number and length of notes. The result file notes.csv has their complete lists."""

from collections.abc import Sequence

from flagpca.formatting import truncate
from flagpca.messages import common
from flagpca.messages.message import Message, Note

MAX_NOTES = 15


def split_note(note: Note) -> tuple[str, list[str]]:
    """Return the heading and all items of a list note, or the text of any other `note` and no items."""
    return (note.heading, note.items) if isinstance(note, Message) else (note, [])


def summarize_notes(notes: Sequence[Note], download: str) -> list[str]:
    """Return `notes` as text, limited in number and length. If that omits anything, refer to `download`."""
    texts = [str(note) for note in notes[:MAX_NOTES]]
    lines = list(map(truncate, texts))
    if len(notes) > MAX_NOTES:
        return [*lines, str(common.MORE_NOTES(count=len(notes), download=download))]
    if lines != texts or any(isinstance(note, Message) and note.is_truncated for note in notes):
        return [*lines, str(common.MORE_ITEMS(download=download))]
    return lines
