"""Fetches flags from flagcdn, and falls back on the site's own copies."""

from asyncio import gather
from contextlib import suppress

import js
from pyodide.ffi import to_js

from flagpca.datasets.countries import format_flag_list
from flagpca.datasets.placeholders import THUMBNAILS_FILE, decode_thumbnails, find_placeholders, matches_thumbnail
from flagpca.errors import InputError
from flagpca.maths.arrays import Array
from flagpca.samples.vectors import decode_download

SHORT_IDLE_TIMEOUT, LONG_IDLE_TIMEOUT = (
    6_000,
    30_000,
)  # milliseconds of silence, with and without a copy to fall back on


class FlagFetcher:
    def __init__(self, flagcdn_url: str | None, fallback_url: str | None):
        self._flagcdn_url_template = flagcdn_url and flagcdn_url + "{}.png"
        # The prefix keeps ad blockers away from Andorra's ad.png.
        self._fallback_url_template = fallback_url and fallback_url + "flag-{}.png"
        self._thumbnails_url = fallback_url and fallback_url + THUMBNAILS_FILE
        self._thumbnails: dict[str, Array] = {}
        self._fallback_codes: list[str] = []
        self._has_flagcdn_answered = False

    async def __call__(self, codes: list[str]) -> dict[str, Array]:
        # A visit that began wholly on the site's copies stays on them: one set of artwork, and no second wait.
        flags = await self._fetch_from_flagcdn(codes) if self._has_flagcdn_answered or not self._fallback_codes else {}
        copies = await _fetch_all(
            self._fallback_url_template, [code for code in codes if code not in flags], LONG_IDLE_TIMEOUT
        )
        if missing := [code for code in codes if code not in flags and code not in copies]:
            raise InputError(f"The {format_flag_list(missing)} could not be loaded. Check the connection.")
        self._has_flagcdn_answered |= bool(flags)
        self._fallback_codes += copies if self._flagcdn_url_template else []
        return flags | copies

    def describe_fallback(self) -> str:
        """Return a sentence that names the flags loaded from the site's copies, or "" if there are none."""
        if not self._fallback_codes:
            return ""
        copy = "own copy" if len(self._fallback_codes) == 1 else "own copy of each"
        return (
            f"flagcdn did not send the {format_flag_list(self._fallback_codes)}, or sent something else, "
            f"so this site’s {copy} is used."
        )

    async def _fetch_from_flagcdn(self, codes: list[str]) -> dict[str, Array]:
        if not (self._flagcdn_url_template and codes):
            return {}
        if not self._thumbnails_url:  # the plain checkout has no copies to compare with
            flags = await _fetch_all(self._flagcdn_url_template, codes, LONG_IDLE_TIMEOUT)
            placeholders = find_placeholders(flags)
            return {code: pixels for code, pixels in flags.items() if code not in placeholders}
        flags, _ = await gather(
            _fetch_all(self._flagcdn_url_template, codes, SHORT_IDLE_TIMEOUT), self._load_thumbnails()
        )
        return {
            code: pixels
            for code, pixels in flags.items()
            if code in self._thumbnails and matches_thumbnail(pixels, self._thumbnails[code])
        }

    async def _load_thumbnails(self) -> None:
        if not self._thumbnails:
            (png,) = await js.fetchAll(to_js([self._thumbnails_url]), LONG_IDLE_TIMEOUT)
            with suppress(ValueError):  # no download then matches, so the site's copies are used
                self._thumbnails = decode_thumbnails(png.to_bytes())


async def _fetch_all(url_template: str | None, codes: list[str], idle_timeout: int) -> dict[str, Array]:
    """Return the pixels for each of `codes` whose download is a PNG with the dimensions of a flag."""
    if not (url_template and codes):
        return {}
    flags = {}
    responses = await js.fetchAll(to_js([url_template.format(code) for code in codes]), idle_timeout)
    for code, png in zip(codes, responses, strict=True):
        with suppress(InputError):
            flags[code] = decode_download(png.to_bytes())
    return flags
