"""Chance that repeats: one seed gives the same rolls on every Python and platform."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TypeVar

from k8slab.support.arguments import checked
from k8slab.support.errors import Fault, InputError

T = TypeVar("T")
_ALPHABET = "bcdfghjklmnpqrstvwxz2456789"


class Dice:
    """A stream of rolls. The standard `random` module may change its methods between versions."""

    def __init__(self, *seed: object) -> None:
        self._state = "/".join(map(str, seed)).encode(errors="replace")

    def __repr__(self) -> str:
        return "<Dice>"

    @checked
    def below(self, count: int) -> int:
        """Roll a die whose sides are numbered from 0.

        Args:
            count: How many sides it has.

        Returns:
            A whole number from 0 to `count` - 1.

        Example:
            >>> k8slab.Dice(1).below(6)
            4
        """
        return self.roll(count)

    def roll(self, count: int) -> int:
        """`below` for the model itself, which rolls for every pod and needs no check of its argument."""
        if count < 1:
            raise InputError(Fault("there is nothing to choose from", "Give at least one choice."))
        self._state = blake2b(self._state, digest_size=24).digest()
        return int.from_bytes(self._state) % count

    @checked
    def between(self, low: int, high: int, step: int = 1) -> int:
        """Choose a number in a range.

        Args:
            low: The smallest that may come.
            high: The largest that may come.
            step: The distance between those that may come.

        Returns:
            One of `low`, `low + step`, and so on up to `high`.

        Example:
            >>> k8slab.Dice(1).between(100, 900, 100)
            200
        """
        if step == 0:
            raise InputError("a step cannot be 0")
        return low + step * self.roll((high - low) // step + 1)

    @checked
    def pick(self, choices: Sequence[T]) -> T:
        """Choose one of some things.

        Args:
            choices: The things. One that is listed twice is twice as likely.

        Returns:
            The chosen one.

        Example:
            >>> k8slab.Dice(1).pick(["cpu", "memory"])
            'cpu'
        """
        return choices[self.roll(len(choices))]

    @checked
    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Put things in a random order.

        Args:
            items: The things.

        Returns:
            A new list of them.

        Example:
            >>> k8slab.Dice(1).shuffled(["a", "b", "c"])
            ['b', 'a', 'c']
        """
        return sorted(items, key=lambda _: self.roll(2**64))

    def suffix(self, length: int = 5) -> str:
        """The end of a generated name, in the alphabet that Kubernetes uses."""
        return "".join(_ALPHABET[self.roll(len(_ALPHABET))] for _ in range(length))

    def uid(self) -> str:
        """An object's UID, in the shape of a random UUID."""
        digits = f"{self.roll(2**128):032x}"
        return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-8{digits[17:20]}-{digits[20:]}"
