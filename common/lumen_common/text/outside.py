"""Text from outside: the bytes of files that people saved, and showing it safely."""

import re

from lumen_common.errors import InputError

SAMPLE_BYTES = 1 << 20
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]  # the last two only with a byte-order mark
_LEGACY = ["gb18030", "big5hkscs", "cp932", "cp949", "cp1251", "cp1252"]


def encoding_of(content: bytes) -> str:
    import chardet

    encoding = chardet.detect(
        content,
        max_bytes=SAMPLE_BYTES,
        include_encodings=UNICODE + _LEGACY,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError("It is not text that Echo can read. Save it as UTF-8 text.")
    return encoding


def printable(text: str) -> str:
    """Without the control characters by which a file's text could drive a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text.replace("\r\n", "\n"))
