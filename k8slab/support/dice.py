"""Chance that repeats: one seed gives the same rolls on every Python and platform."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """A stream of rolls. The standard `random` module may change its methods between versions."""

    def __init__(self, *seed: object) -> None:
        self._state = "/".join(map(str, seed)).encode(errors="replace")

    def below(self, count: int) -> int:
        self._state = blake2b(self._state, digest_size=24).digest()
        return int.from_bytes(self._state) % count

    def between(self, low: int, high: int, step: int = 1) -> int:
        """One of low, low + step, ... up to and including high."""
        return low + step * self.below((high - low) // step + 1)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.below(2**64))

    def suffix(self, length: int = 5) -> str:
        """The end of a generated name, in the alphabet that Kubernetes uses."""
        return "".join(self.pick("bcdfghjklmnpqrstvwxz2456789") for _ in range(length))

    def uid(self) -> str:
        h = f"{self.below(2**128):032x}"
        return f"{h[:8]}-{h[8:12]}-4{h[13:16]}-8{h[17:20]}-{h[20:]}"
