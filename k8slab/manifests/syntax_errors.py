"""A parser says where it gave up. This guesses what the writer did."""

from __future__ import annotations

import re

from k8slab.support.errors import Fault

HELM = "Render the chart first: helm template CHART | k8slab COMMAND -"
DESCRIBE = Fault("this is the text of `kubectl describe`, which is not a manifest", "Use `kubectl get ... -o yaml`.")
_PROMPT = re.compile(r"(\S*[$%#>] )?\s*(kubectl|k|oc|cat|helm) \S|PS [A-Z]:.*>|\S*\$ \S")


def is_describe(text: str) -> bool:
    return bool(re.match(r"\s*Name: +\S", text)) and "\nkind:" not in text


def diagnose(text: str, file: str, cause: str, marks: tuple[int, ...]) -> Fault:
    """`marks` are the lines that the parser named, the place where it stopped first."""
    lines = dict(enumerate(text.split("\n"), start=1))
    filled = [number for number in range(1, max(marks, default=0) + 1) if _content(lines.get(number, ""))]
    near = [*marks, *filled[-2:]]
    if is_describe(text):
        return Fault(DESCRIBE.cause, DESCRIBE.hint, file=file, line=1)
    if filled and _PROMPT.match(lines[filled[0]]):
        return Fault("this line is a shell command, not YAML", "Delete it.", file=file, line=filled[0])
    for number in near:
        line = lines.get(number, "")
        if "\t" in line[: len(line) - len(line.lstrip(" \t-"))]:
            return Fault("a tab indents this line", "Indent YAML with spaces.", file=file, line=number)
        if line.startswith("```"):
            return Fault("this line is a Markdown fence, not YAML", "Delete it.", file=file, line=number)
        if "\u00a0" in line:
            hint = "Web pages have them. Replace each with a plain space."
            return Fault("this line holds a non-breaking space", hint, file=file, line=number)
        if "{{" in line:
            return Fault("this is an unrendered Helm template", HELM, file=file, line=number)
    for number in sorted(near, reverse=True):
        line = _content(lines.get(number, ""))
        if match := re.fullmatch(r"([A-Za-z][\w./-]*)(?::?\s*|(?::| +)([^\s:]+))", line):
            word, value = match[1], match[2] or ""
            if line != f"{word}:":
                fixed = f"{word}: {'...' * bool(value)}".strip()  # the value may be a secret
                lack = "the space after its colon" if ":" in line else "its colon"
                return Fault(f"{word!r} lacks {lack}", f"Write `{fixed}`.", word, file, number)
    if "end of stream" in cause:
        return Fault("the text ends in the middle of a value", "Is it cut short?", "", file, marks[-1])
    hint = "Check the indentation, and quote any value that holds `: ` or starts with * & { [ or %."
    return Fault(f"this is not YAML ({cause})", hint * ("limit" not in cause), "", file, marks[0])


def _content(line: str) -> str:
    return re.sub(r"(^|\s)#.*", "", line[:500]).strip()
