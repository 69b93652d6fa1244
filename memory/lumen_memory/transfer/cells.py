"""Keeps a spreadsheet from running a cell as a formula, or turning it into a number or a date."""

import re

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NOT_TEXT = re.compile(
    r"\s*['=+\-@＝＋－＠#]|[\t\r\n]|\s*(?:true|false)\s*$"
    rf"|(?=\D*\d)(?:[\W\d_etz年月日时分秒]|[ap]m|{_MONTH}\b)*+$",
    re.I,
)


def as_cell(text: str) -> str:
    return f"'{text}" if _NOT_TEXT.match(text) else text


def from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell[1:]) else cell
