"""Bytes to text."""

from charset_normalizer import from_bytes


def decode_text(content: bytes, legacy_encoding: str = "cp1252") -> str:
    """Empty if the bytes are no text."""
    encodings = ["utf_8", "utf_16", legacy_encoding]
    return str(from_bytes(content, cp_isolation=encodings, threshold=1.0).best() or "")
