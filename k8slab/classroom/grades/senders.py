"""Who handed a file in, as far as its path tells. Whose problems it holds is another matter: its token says that."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from k8slab.classroom.key import Key
from k8slab.classroom.rosters import platforms
from k8slab.classroom.rosters.table import simplified

# How each platform starts the name of a file or a folder. The student's own name for the file comes after that.
_MOODLE = re.compile(r"(?P<name>[^_]*)_(?P<account>\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r"(?P<title_and_login>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})")
_CANVAS = re.compile(r"(?P<name>[^\W\d]+?)(_LATE)?_(?P<account>\d+)_\d+_", re.IGNORECASE)


@dataclass(frozen=True)
class Sender:
    label: str = ""  # what the path calls them; empty if it names nobody
    tokens: tuple[str, ...] = ()  # the students whom that fits. Two may have the same name
    by_platform: bool = False  # a platform wrote it, so a student could not choose it
    reply_prefix: str = ""  # how a file's name must start for the platform to give it to them
    time: str = ""  # of a Blackboard attempt


class Senders:
    def __init__(self, key: Key) -> None:
        self._platform = key.export.platform
        self._by_stem = {paper.stem.casefold(): paper for paper in key.papers}
        self._by_account = {platforms.account(self._platform, paper.cells): paper.token for paper in key.papers}
        self._by_login: dict[str, str] = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for paper in key.papers:
            login = platforms.first_filled(paper.cells, platforms.LOGINS) or paper.id
            self._by_login[login.casefold()] = paper.token
            for spelling in _spellings(paper.name):
                self._by_name[spelling].append(paper.token)

    def of(self, file: str, owner: str) -> Sender:
        """`owner` is the token inside the file."""
        parts = file.split("/")
        for part in parts:
            sender = self._on_a_platform(part)
            if sender:
                return sender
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
            return replace(sender, reply_prefix=canvas[0] if sender.tokens else "")
        return None

    def _known_as(self, match: re.Match[str], platform: str) -> Sender:
        """By the platform's own number if the roster had it, and otherwise by name."""
        if platform == self._platform and match["account"] in self._by_account:
            tokens = [self._by_account[match["account"]]]
        else:
            tokens = self._by_name.get(simplified(match["name"]), [])
        return Sender(f"{match['name']}_{match['account']}", tuple(tokens), by_platform=True)

    def _by_own_naming(self, parts: list[str], owner: str) -> Sender:
        """A folder that is named for a student outranks the file's name, which a copy takes with it."""
        *folders, name = [part.casefold() for part in parts]
        named = [self._by_stem[folder] for folder in reversed(folders) if folder in self._by_stem][:1]
        if not named:
            words = _words([re.sub(r"\.(ipynb.*|\w+)$", "", name), *reversed(folders)])
            named = [self._by_stem[word] for word in words if word in self._by_stem]
        if not named or owner in (paper.token for paper in named):
            return Sender()
        return Sender(named[0].id, (named[0].token,))


def _spellings(name: str) -> set[str]:
    """Platforms put the family name first or last, and may run the words together."""
    words = re.split(r"[\s,]+", name)
    return {simplified("".join(words[turn:] + words[:turn])) for turn in range(len(words))} - {""}


def _words(parts: list[str]) -> list[str]:
    """What could be a student's id. A short number inside a name is more likely a count."""
    words = []
    for part in parts:
        words.append(part)
        words += [word for word in re.split(r"[\s_()-]+|\.zip$", part) if len(word) > 3 or not word.isdecimal()]
    return words
