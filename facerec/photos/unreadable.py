"""Name the cause and the remedy for files that are known, but not read."""

_CONVERT = "; save the points as a CSV with the columns file, x1, y1 … x5, y5"
_BY_ENDING = {
    ("xml",): f"XML annotations (dlib's imglab, Pascal VOC, CVAT) are not read{_CONVERT}",
    ("json", "ljson"): f"JSON annotations (LabelMe, COCO, VIA, menpo) are not read{_CONVERT}",
    ("asf", "eye", "tem", "gnd"): f"this annotation format is not read{_CONVERT}",
    ("xlsx", "xls", "ods", "numbers"): "spreadsheets are not read; save it as CSV",
    ("rar", "7z"): "this kind of archive is not read; unpack it first",
    ("pkl", "pickle", "pkz"): "pickles are never opened, as they can run code; save it as .npz",
}
_CAUSES = {ending: cause for endings, cause in _BY_ENDING.items() for ending in endings}


def known_cause(path: str, start: bytes) -> str | None:
    if start.startswith(b"version https://git-lfs"):
        return "it is only a Git LFS pointer; run `git lfs pull` to get the file itself"
    return _CAUSES.get(path.rpartition(".")[2].lower())
