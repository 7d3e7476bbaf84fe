"""Label selectors: how one object picks out others."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

Labels = Mapping[str, str]
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")


@dataclass(frozen=True)
class Requirement:
    """One test on one label."""

    key: str
    operator: str
    values: tuple[str, ...] = ()

    def matches(self, labels: Labels) -> bool:
        value = labels.get(self.key)
        match self.operator:
            case "In":
                return value in self.values
            case "NotIn":
                return value not in self.values
            case "Exists":
                return value is not None
            case "DoesNotExist":
                return value is None
        if value is None or len(self.values) != 1 or not all(map(_INTEGER.fullmatch, (value, *self.values))):
            return False
        return int(value) > int(self.values[0]) if self.operator == "Gt" else int(value) < int(self.values[0])

    def __str__(self) -> str:
        return f"{self.key} {self.operator} {', '.join(self.values)}".strip()


@dataclass(frozen=True)
class Selector:
    """`matchLabels` and `matchExpressions`. All must hold, so an empty selector matches everything."""

    labels: tuple[tuple[str, str], ...] = ()
    expressions: tuple[Requirement, ...] = ()

    @staticmethod
    def of(labels: Labels) -> Selector:
        return Selector(tuple(sorted(labels.items())))

    def matches(self, labels: Labels) -> bool:
        return all(labels.get(key) == value for key, value in self.labels) and all(
            expression.matches(labels) for expression in self.expressions
        )

    @property
    def empty(self) -> bool:
        return not self.labels and not self.expressions

    def __and__(self, other: Selector) -> Selector:
        return Selector(self.labels + other.labels, self.expressions + other.expressions)

    def __str__(self) -> str:
        return ", ".join([*(f"{key}={value}" for key, value in self.labels), *map(str, self.expressions)])


# A selector that was left out. Unlike an empty one, it matches nothing.
NOTHING = Selector(expressions=(Requirement("", "In"),))
