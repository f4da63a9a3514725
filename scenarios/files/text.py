"""Turns the bytes of a user's file into text."""

import math

from charset_normalizer import from_bytes

from pokerlab.abm.values.errors import InputError

# What editors and spreadsheets save, the likeliest first. A few accents in names are too little to
# tell more encodings apart, or to rank these by their letters.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def text_of(data: bytes) -> str:
    """Returns the text without its BOM, and with every line ending in a line feed."""
    # No threshold, because a table of names and scores looks like a mess beside prose.
    fitting = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    found = min(fitting, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if found is None or "\0" in str(found):
        raise InputError("It is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(found).replace("\r\n", "\n").replace("\r", "\n")
