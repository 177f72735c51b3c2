"""Turn bytes into text."""

import logging

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # the file is reported with its own cause


def decode_text(content: bytes) -> str:
    """Decode text by its byte-order mark, or as UTF-8 if that is valid, or as Windows-1252."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
