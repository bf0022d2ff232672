"""Finds the classes in Modelica text without the compiler, which may be what is broken."""
from __future__ import annotations

import re
from dataclasses import dataclass

NAME = r"(?:\w+|'(?:[^'\\\n]|\\.)*')"
NOT_CODE = re.compile(rf"""//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|({NAME})""", re.S)
KINDS = "model|block|class|package|record|connector|function|type|operator"
HEAD = re.compile(rf"\b((?:(?:partial|{KINDS})\s+)*)({KINDS})\s+(?:extends\s+)?({NAME})\s*(=?)")


@dataclass
class Class:
    name: str
    kind: str
    partial: bool
    start: int
    body: int
    end: int

    @property
    def runnable(self) -> bool:
        return self.kind in ("model", "block", "class") and not self.partial


def code_of(text: str) -> str:
    """The text with its comments and strings blanked."""
    return NOT_CODE.sub(lambda found: found[1] or " " * len(found[0]), text)


def classes_in(code: str, start: int = 0, end: int | None = None) -> list[Class]:
    """The outermost classes between two offsets."""
    end = len(code) if end is None else end
    classes = []
    while head := HEAD.search(code, start, end):
        stop = end_of(code, head, end)
        classes.append(Class(head[3], head[2], "partial" in head[1], head.start(), head.end(), stop))
        start = stop
    return classes


def end_of(code: str, head: re.Match[str], end: int) -> int:
    if head[4]:
        return code.find(";", head.end(), end) + 1 or end
    name, depth = re.escape(head[3]), 1
    marks = re.compile(rf"\b(?:(end)\s+{name}\s*;|(?:{KINDS})\s+(?:extends\s+)?{name}(?!\w|\s*=))")
    for mark in marks.finditer(code, head.end(), end):
        depth += -1 if mark[1] else 1
        if depth == 0:
            return mark.end()
    return end
