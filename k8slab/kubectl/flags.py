"""What a flag is, and those that several verbs share."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Flag:
    """Its default decides what it takes: nothing for a bool, a value for the rest. A tuple gathers every value."""

    name: str
    short: str = ""
    default: bool | int | str | tuple[str, ...] | None = ""  # None is a whole number that may be left out
    alone: str = ""  # the value of one that may come without any, such as --dry-run
    choices: tuple[str, ...] = ()

    @property
    def spelling(self) -> str:
        return f"-{self.short}, --{self.name}" if self.short else f"--{self.name}"


def switch(name: str, short: str = "", default: bool = False) -> Flag:
    return Flag(name, short, default)


NAMESPACE = Flag("namespace", "n")
HELP = switch("help", "h")
ALL = switch("all")
ALL_NAMESPACES = switch("all-namespaces", "A")
DRY_RUN = Flag("dry-run", default="none", alone="client", choices=("none", "client", "server"))
FIELD_SELECTOR = Flag("field-selector")
FILENAME = Flag("filename", "f", default=())
IGNORE_NOT_FOUND = switch("ignore-not-found")
NO_HEADERS = switch("no-headers")
OUTPUT = Flag("output", "o")
OVERWRITE = switch("overwrite")
SELECTOR = Flag("selector", "l")
TIMEOUT = Flag("timeout", default="0s")
