"""Reading times as course sites and teachers write them."""

import re
from contextlib import suppress
from datetime import datetime

_ENGLISH = ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M", "%b %d, %Y %I:%M %p")
_LONGEST = 100
_YEARS = range(2000, 2200)
"""Any other is a year of another calendar."""


def time_in(text: str) -> datetime | None:
    """Reads the ISO form and English. A date whose day and month could be swapped is not read."""
    with suppress(ValueError):
        return datetime.fromisoformat(re.sub(r"\s*UTC$", "Z", text).replace("/", "-"))
    for form in _ENGLISH:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None


def time_in_any_language(text: str) -> str:
    """Gives the ISO form, or nothing. It needs a time of day, and a month by name or the year first."""
    time = time_in(text)
    is_swappable = re.search(r"(?<!\d)\d\d?[./-] ?\d\d?[./-] ?\d", re.sub(r"^\d{4}\S*", "", text))
    if not time and not is_swappable and len(text) < _LONGEST and re.search(r"\d{4}.*\d[:.h]\d\d", text):
        import dateparser  # It takes 300 ms, which only a translated date needs.

        order = "YMD" if re.match(r"\d{4}", text) else "DMY"
        settings = {"STRICT_PARSING": True, "DATE_ORDER": order, "PARSERS": ["absolute-time"]}
        time = dateparser.parse(text, settings=settings)
    return time.isoformat() if time and time.year in _YEARS else ""


def time_of_attempt(attempt: str) -> str:
    """An attempt may be named for its time, as in 2027-01-15-23-59. This gives that in ISO form."""
    if match := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)(?:\D(\d\d)\D?(\d\d)(?:\D?(\d\d))?)?", attempt):
        with suppress(ValueError):
            year, month, day, hour, minute, second = (int(number or 0) for number in match.groups())
            return datetime(year, month, day, hour, minute, second).isoformat()
    return ""
