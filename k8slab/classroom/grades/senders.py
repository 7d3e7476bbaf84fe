"""Who handed a file in, as far as its path tells. Whose problems it holds is another matter: its token says that."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from k8slab.classroom.key import Key, Paper
from k8slab.classroom.rosters import platforms
from k8slab.classroom.rosters.table import simplified

# How each platform starts the name of a file or a folder. The student's own name for the file comes after that.
_MOODLE = re.compile(r"(?P<name>[^_]*)_(?P<account>\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r"(?P<title_and_login>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})")
_CANVAS = re.compile(r"(?P<name>[^\W\d]+?)(_LATE)?_(?P<account>\d+)_(?P<attachment>\d+)_", re.IGNORECASE)


@dataclass(frozen=True)
class Sender:
    label: str = ""  # what the path calls them; empty if it names nobody
    tokens: tuple[str, ...] = ()  # the students whom that fits. Two may have the same name
    by_platform: bool = False  # a platform wrote it, so a student could not choose it
    is_a_stranger: bool = False  # the roster has everybody's account on that platform, and not this one
    reply_prefix: str = ""  # how a file's name must start for the platform to give it to them
    time: str = ""  # of a Blackboard attempt


class Senders:
    def __init__(self, key: Key) -> None:
        self._platform = key.export.platform
        self._by_own_name = {_login_of(paper): paper for paper in key.papers}
        self._by_own_name |= {paper.stem.casefold(): paper for paper in key.papers}
        self._by_account = {platforms.account(self._platform, paper.cells): paper.token for paper in key.papers}
        self._by_login: dict[str, str] = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for paper in key.papers:
            self._by_login[_login_of(paper)] = paper.token
            for spelling in _spellings(paper.name):
                self._by_name[spelling].append(paper.token)

    def of(self, file: str, owner: str) -> Sender:
        """`owner` is the token inside the file."""
        parts = file.split("/")
        for part in parts:
            sender = self._on_a_platform(part)
            if sender:
                return sender
            if part.casefold() in self._by_own_name:  # a student's folder, so the rest is their own naming
                break
        return self._by_own_naming(parts, owner)

    def _on_a_platform(self, part: str) -> Sender | None:
        moodle = _MOODLE.match(part)
        if moodle:
            prefix = f"{moodle['name']}_{moodle['account']}_assignfeedback_file_"
            return replace(self._known_as(moodle, platforms.WORKSHEET), reply_prefix=prefix)
        blackboard = _BLACKBOARD.match(part)
        if blackboard:
            # Both the title and the login may hold underscores, so the longest login that fits is taken.
            words = blackboard["title_and_login"].casefold().split("_")
            endings = ["_".join(words[start:]) for start in range(1, len(words))]
            login = next((ending for ending in endings if ending in self._by_login), words[-1])
            tokens = (self._by_login[login],) if login in self._by_login else ()
            return Sender(login, tokens, by_platform=True, time=blackboard["time"])
        canvas = _CANVAS.match(part)
        if canvas and "." in part:  # Canvas makes no folders, and a teacher's may well be called late_2026_03_01
            sender = self._known_as(canvas, platforms.CANVAS)
            if sender.tokens:
                return replace(sender, reply_prefix=canvas[0])
            if len(canvas["attachment"]) > 2:  # and so not the month in homework_2026_03_01.ipynb
                return sender
        return None

    def _known_as(self, match: re.Match[str], platform: str) -> Sender:
        """By the platform's own number if the roster had it, and otherwise by name."""
        label = f"{match['name']}_{match['account']}"
        if platform == self._platform and match["account"] in self._by_account:
            return Sender(label, (self._by_account[match["account"]],), by_platform=True)
        tokens = tuple(self._by_name.get(simplified(match["name"]), []))
        knows_every_account = platform == self._platform and "" not in self._by_account
        return Sender(label, tokens, by_platform=True, is_a_stranger=knows_every_account and not tokens)

    def _by_own_naming(self, parts: list[str], owner: str) -> Sender:
        """A folder that is named for a student outranks the file's name, which a copy takes with it."""
        *folders, name = [part.casefold() for part in parts]
        named = [self._by_own_name[folder] for folder in reversed(folders) if folder in self._by_own_name][:1]
        if not named:
            words = _words([re.sub(r"\.(ipynb.*|\w+)$", "", name), *reversed(folders)])
            named = [self._by_own_name[word] for word in words if word in self._by_own_name]
        if not named or owner in (paper.token for paper in named):
            return Sender()
        return Sender(named[0].id, (named[0].token,))


def _login_of(paper: Paper) -> str:
    return (platforms.first_filled(paper.cells, platforms.LOGINS) or paper.id).casefold()


def _spellings(name: str) -> set[str]:
    """Platforms put the family name first or last, and may run the words together."""
    words = re.split(r"[\s,]+", name)
    return {simplified("".join(words[turn:] + words[:turn])) for turn in range(len(words))} - {""}


def _words(parts: list[str]) -> list[str]:
    """What could be a student's id: any run of words, the longest first. A short number is more likely a count."""
    words = []
    for part in parts:
        spans = [word.span() for word in re.finditer(r"[^\s_()-]+", part.removesuffix(".zip"))][:20]
        runs = [part[start:end] for start, _ in spans for _, end in spans if end > start]
        words.append(part)
        words += [run for run in sorted(runs, key=len, reverse=True) if len(run) > 3 or not run.isdecimal()]
    return words
