"""Finding the line of a field. The text is scanned again, and only when a message needs it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import yaml

from k8slab.manifests.yaml_text import events, line_of_event
from k8slab.support.errors import Steps


def line_of(data: bytes, steps: Steps) -> int | None:
    """The line of a field, or of its nearest ancestor. The first step is the document's number."""
    # Without the events that open and close documents, a file reads as one list of them.
    stream = (event for event in events(data) if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent))
    line = None
    in_map = False
    try:
        for step in steps:
            child = _find_key(stream, step) if in_map else _find_item(stream, step)
            if child is None:
                break
            line, value = child
            if not isinstance(value, yaml.CollectionStartEvent):
                break
            in_map = isinstance(value, yaml.MappingStartEvent)
    except yaml.YAMLError:  # JSON that is not also YAML
        return None
    return line


def _find_key(stream: Iterator[Any], wanted: str | int) -> tuple[int, Any] | None:
    """Read on to one key of the open map. Gives its line, and the first event of its value."""
    for key in stream:
        if isinstance(key, yaml.CollectionEndEvent):
            break
        value = next(stream)
        if isinstance(key, yaml.ScalarEvent) and key.value == wanted:
            return line_of_event(key), value
        _skip_value(stream, value)
    return None


def _find_item(stream: Iterator[Any], wanted: str | int) -> tuple[int, Any] | None:
    """Read on to one item of the open list. Gives its line, and its first event."""
    for index, item in enumerate(stream):
        if isinstance(item, yaml.CollectionEndEvent):
            break
        if index == wanted:
            return line_of_event(item), item
        _skip_value(stream, item)
    return None


def _skip_value(stream: Iterator[Any], first: Any) -> None:
    """If `first` opens a map or a list, read on to its end."""
    if not isinstance(first, yaml.CollectionStartEvent):
        return
    depth = 1
    while depth > 0:
        event = next(stream)
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
