"""A parser says where it gave up. This guesses what the writer did."""

from __future__ import annotations

import re
from dataclasses import replace

from k8slab.manifests.schema import FIELD_NAMES
from k8slab.manifests.yaml_text import YamlError
from k8slab.support.errors import Fault

HELM = "Render the chart first: helm template CHART | k8slab COMMAND -"
_SHELL_COMMAND = re.compile(
    r"""
    (\S* [$%\#>] [ ])? \s* (kubectl|k|oc|cat|helm) [ ] \S  # a usual command, perhaps after a prompt
    | PS [ ] [A-Z] : .* >                                 # PowerShell's prompt
    | \S* \$ [ ] \S                                       # any command after a dollar
    """,
    re.VERBOSE,
)
_KEY_WITHOUT_SEPARATOR = re.compile(
    r"""
    (?P<key> [A-Za-z] [\w./-]* )
    (?: (?: : | [ ]+ ) (?P<value> [^\s:]+ ) )?  # `key`, `key:value` or `key value`
    """,
    re.VERBOSE,
)
_COMMENT = re.compile(r"(^|\s)#.*")


def is_describe(text: str) -> bool:
    """Is this what `kubectl describe` prints?"""
    starts_with_a_name = re.match(r"\s*Name: +\S", text) is not None
    return starts_with_a_name and "\nkind:" not in text


def describe_fault(file: str) -> Fault:
    cause = "this is the text of `kubectl describe`, which is not a manifest"
    return Fault(cause, "Use `kubectl get ... -o yaml`.", file=file, line=1)


def diagnose(text: str, file: str, error: YamlError) -> Fault:
    """Look for the usual slips, the surest first. Failing those, pass on the parser's own words."""
    if is_describe(text):
        return describe_fault(file)

    lines = dict(enumerate(text.split("\n"), start=1))
    last_line = max(error.lines, default=0)
    filled = [number for number in range(1, last_line + 1) if _content(lines.get(number, ""))]
    if filled and _SHELL_COMMAND.match(lines[filled[0]]):
        return Fault("this line is a shell command, not YAML", "Delete it.", file=file, line=filled[0])

    # A parser often notices a mistake a line late.
    suspects = [*error.lines, *filled[-2:]]
    for number in suspects:
        fault = _stray_characters(lines.get(number, ""))
        if fault is not None:
            return replace(fault, file=file, line=number)
    for number in sorted(suspects, reverse=True):
        fault = _missing_separator(lines.get(number, ""))
        if fault is not None:
            return replace(fault, file=file, line=number)

    fault = _in_the_parsers_words(file, error)
    last_written = text.rstrip().count("\n") + 1  # a bracket that is never closed is noticed only after that
    return replace(fault, line=min(fault.line or 1, last_written))


def _stray_characters(line: str) -> Fault | None:
    """What an editor, a web page or a template leaves behind."""
    indentation = line.removesuffix(line.lstrip(" \t-"))
    if "\t" in indentation:
        return Fault("a tab indents this line", "Indent YAML with spaces.")
    if line.startswith("```"):
        return Fault("this line is a Markdown fence, not YAML", "Delete it.")
    if "\N{NO-BREAK SPACE}" in line:
        return Fault("this line holds a non-breaking space", "Web pages have them. Replace each with a plain space.")
    if "{{" in line:
        return Fault("this is an unrendered Helm template", HELM)
    return None


def _missing_separator(line: str) -> Fault | None:
    """A key needs a colon, and a space between that and its value."""
    content = _content(line)
    parts = _KEY_WITHOUT_SEPARATOR.fullmatch(content)
    if parts is None:
        return None
    key = parts["key"]
    missing = "the space after its colon" if ":" in content else "its colon"
    if key not in FIELD_NAMES:  # it may be no key at all, but a secret that has slipped onto a line of its own
        return Fault(f"this line lacks {missing}", "Write `key: value`. Indent the rest of a long value further.")
    mended = f"{key}: ..." if parts["value"] else f"{key}:"  # the value may be a secret
    return Fault(f"{key!r} lacks {missing}", f"Write `{mended}`.", field=key)


def _in_the_parsers_words(file: str, error: YamlError) -> Fault:
    if error.cut_short:
        return Fault("the text ends in the middle of a value", "Is it cut short?", file=file, line=error.lines[-1])
    if error.past_limit:
        hint = ""
    else:
        hint = "Check the indentation, and quote any value that holds `: ` or starts with * & { [ or %."
    return Fault(f"this is not YAML ({error.cause})", hint, file=file, line=error.lines[0])


def _content(line: str) -> str:
    """The line without its comment. Only its start is looked at, since one line may be a whole file."""
    return _COMMENT.sub("", line[:500]).strip()
