"""From a command line to a verb, its arguments and its flags, by kubectl's own rules."""

from __future__ import annotations

import io
import re
import shlex
from collections import deque
from dataclasses import dataclass
from typing import Any

from k8slab.kubectl import real
from k8slab.kubectl.call import VERBS, Failure, Verb
from k8slab.kubectl.flags import Flag
from k8slab.support.errors import closest
from k8slab.support.results import listed

_LONGEST_LINE = 100_000
_SHELL_OPERATORS = ("|", "||", "&&", "&", ";", ">", ">>", "<", "2>&1")
_COMMENT = re.compile(r"\s*#")  # only at the start of a word, and not within quotes
_TRUTH = {"1": True, "t": True, "true": True, "0": False, "f": False, "false": False}


@dataclass(frozen=True)
class CommandLine:
    verb: Verb
    arguments: list[str]
    flags: dict[str, Any]
    program: list[str]  # the words after `--`


def words_of(line: str) -> list[str]:
    """Split it as a shell would. The word `kubectl` itself may be left out."""
    if len(line) > _LONGEST_LINE:
        raise Failure("the line is too long")
    text = io.StringIO(line.replace("\\\n", " "))
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    words = []
    try:
        while not _COMMENT.match(text.getvalue(), text.tell()):
            word = lexer.get_token()
            if word is None:
                break
            words.append(word)
    except ValueError:
        raise Failure("a quotation mark is not closed, or the line ends in a backslash") from None
    for word in words:
        if word in _SHELL_OPERATORS or word.startswith("<<"):
            raise Failure(f"there is no shell here, so {word} does nothing. Give one kubectl command")
    return words[1:] if words[:1] == ["kubectl"] else words


def parse(words: list[str]) -> CommandLine:
    program: list[str] = []
    if "--" in words:
        dashes = words.index("--")
        words, program = words[:dashes], words[dashes + 1 :]
    verb, rest = _verb_in(words)
    reader = _FlagReader(verb, rest)
    return CommandLine(verb, reader.arguments, reader.values, program)


def _verb_in(words: list[str]) -> tuple[Verb, list[str]]:
    """The verb, and the other words. Flags may stand before it, as in `kubectl -n shop get pods`."""
    places = _places_of_plain_words(words)
    if not places:
        raise Failure(f"give a verb, such as `get pods`. k8slab models: {modelled_verbs()}")
    for length in (2, 1):
        name = " ".join(words[place] for place in places[:length])
        has_subcommand = length == 1 and name in real.SUBCOMMANDS and len(places) > 1
        if name in VERBS and not has_subcommand:
            return VERBS[name], [word for place, word in enumerate(words) if place not in places[:length]]
    raise _no_such_verb(*(words[place] for place in places[:2]))


def _places_of_plain_words(words: list[str]) -> list[int]:
    """Until the verb is known, any flag that has no value of its own is taken to use up the next word."""
    places = []
    is_a_value = False
    for place, word in enumerate(words):
        if is_a_value:
            is_a_value = False
        elif word.startswith("-") and word != "-":
            stands_alone = word in ("-h", "--help") or "=" in word or (not word.startswith("--") and len(word) > 2)
            is_a_value = not stands_alone
        else:
            places.append(place)
    return places


def modelled_verbs() -> str:
    return ", ".join(sorted({verb.name.split()[0] for verb in VERBS.values()}))


def _no_such_verb(first: str, second: str = "") -> Failure:
    if first in real.SUBCOMMANDS:
        ours = sorted({verb.name for verb in VERBS.values() if verb.name.startswith(f"{first} ")})
        if second in real.SUBCOMMANDS[first].split():
            return Failure(f"k8slab does not model `kubectl {first} {second}`. It has {listed(ours)}")
        if not second:
            return Failure(f"`kubectl {first}` needs another word. k8slab has {listed(ours)}")
        meant = closest(second, real.SUBCOMMANDS[first].split(), cutoff=0.6)
        return Failure(f'unknown command "{second}" for "kubectl {first}"{_did_you_mean(meant)}')
    if first in real.VERBS:
        return Failure(f"k8slab does not model `kubectl {first}`. It has: {modelled_verbs()}")
    return Failure(f'unknown command "{first}" for "kubectl"{_did_you_mean(closest(first, real.VERBS, cutoff=0.6))}')


def _did_you_mean(word: str | None) -> str:
    return f"\n\nDid you mean this?\n        {word}" if word else ""


class _FlagReader:
    """Flags and arguments may come in any order. Upstream's rules are those of the library pflag."""

    def __init__(self, verb: Verb, words: list[str]) -> None:
        self.verb = verb
        self.known = {f"--{flag.name}": flag for flag in verb.flags}
        self.known |= {f"-{flag.short}": flag for flag in verb.flags if flag.short}
        self.values: dict[str, Any] = {flag.name: flag.default for flag in verb.flags}
        self.arguments: list[str] = []
        self.waiting = deque(words)
        while self.waiting:
            word = self.waiting.popleft()
            if word.startswith("--"):
                spelling, equals, value = word.partition("=")
                self._take(spelling, value if equals else None)
            elif word.startswith("-") and word != "-":
                self._take_short(word[1:])
            else:
                self.arguments.append(word)

    def _take_short(self, letters: str) -> None:
        """`-oyaml`, `-o=yaml` and `-o yaml` are the same, and switches can share a dash: `-Aowide`."""
        for index, letter in enumerate(letters):
            spelling, rest = f"-{letter}", letters[index + 1 :]
            is_switch = isinstance(self._flag(spelling).default, bool)
            if rest.startswith("=") or (rest and not is_switch):
                self._take(spelling, rest.removeprefix("="))
                return
            self._take(spelling, None)

    def _take(self, spelling: str, value: str | None) -> None:
        flag = self._flag(spelling)
        if value is None:
            value = self._value_after(flag, spelling)
        if isinstance(flag.default, tuple):
            self.values[flag.name] += (value,)
        else:
            self.values[flag.name] = _converted(value, flag)

    def _value_after(self, flag: Flag, spelling: str) -> str:
        if isinstance(flag.default, bool):
            return "true"
        if flag.alone:
            return flag.alone
        if not self.waiting:
            raise Failure(f"flag needs an argument: {spelling}")
        return self.waiting.popleft()

    def _flag(self, spelling: str) -> Flag:
        if spelling in self.known:
            return self.known[spelling]
        real_flags = real.flags_of(self.verb.name)
        if spelling in real_flags:
            hint = " Let time pass with cluster.run, and ask again." if spelling in ("-w", "--watch") else ""
            raise Failure(f"k8slab does not model {spelling} of `kubectl {self.verb.name}`.{hint}")
        meant = closest(spelling, [*self.known, *sorted(real_flags)]) if spelling.startswith("--") else None
        usage = f"See 'kubectl {self.verb.name} --help' for usage."
        raise Failure(f"unknown flag: {spelling}{_did_you_mean(meant)}\n{usage}")


def _converted(value: str, flag: Flag) -> bool | int | str:
    def invalid(wanted: str) -> Failure:
        return Failure(f'invalid argument "{value}" for "{flag.spelling}" flag: give {wanted}')

    if isinstance(flag.default, bool):
        if value.lower() not in _TRUTH:
            raise invalid("true or false")
        return _TRUTH[value.lower()]
    if flag.default is None or isinstance(flag.default, int):
        if not re.fullmatch(r"[-+]?[0-9]{1,18}", value):
            raise invalid("a whole number")
        return int(value)
    if flag.choices and value not in flag.choices:
        raise invalid(" or ".join(flag.choices))
    return value
