"""Running one command line. Whatever goes wrong is output and an exit status, and never an exception."""

from __future__ import annotations

import inspect
import pkgutil
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from k8slab.cluster.components import Components
from k8slab.cluster.refusals import ServerRefusal
from k8slab.kubectl import verbs
from k8slab.kubectl.call import VERBS, Call, Failure, Verb, as_refusal
from k8slab.kubectl.parsing import modelled_verbs, parse, words_of
from k8slab.manifests.read import Input
from k8slab.support.errors import InputError, warning_once
from k8slab.support.results import Result, printable

_PROGRAM_TAKERS = ("exec", "run", "create job", "create deployment")


@dataclass(frozen=True)
class KubectlResult(Result):
    """What a terminal would show, in `output`, and the `exit` status: 0, or 1 for a refusal."""

    output: str
    exit: int

    def __str__(self) -> str:
        return self.output.removesuffix("\n")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": str(self)}


class PrintedResult(KubectlResult):
    """One that has been printed, so a notebook does not show it again as the value of its cell."""

    def _ipython_display_(self) -> None:
        pass


@cache
def all_verbs() -> dict[str, Verb]:
    """By name, without the aliases."""
    for module in pkgutil.iter_modules(verbs.__path__):
        import_module(f"{verbs.__name__}.{module.name}")
    return {name: verb for name, verb in sorted(VERBS.items()) if name == verb.name}


def kubectl(components: Components, line: str, stdin: Input | None = None) -> KubectlResult:
    all_verbs()
    call = Call(components, [], {}, [], stdin)
    try:
        with warning_once():
            _run(call, words_of(line))
    except ServerRefusal as refusal:
        call.complain(as_refusal(refusal, "", ""))
    except (Failure, InputError) as error:
        call.complain(f"error: {error}")
    components.settle()
    # A tab is kept, since jsonpath can ask for one. Any other control character could move a terminal's cursor.
    lines = ["\t".join(map(printable, text.split("\t"))) for text in call.output]
    return KubectlResult("".join(f"{text}\n" for text in lines), call.exit)


def _run(call: Call, words: list[str]) -> None:
    if words in ([], ["help"], ["--help"], ["-h"]):
        call.say(f"k8slab models these verbs of kubectl: {modelled_verbs()}.\nFor the flags of one, add --help.")
        return
    line = parse(words)
    if line.flags["help"]:
        call.say(_help(line.verb))
        return
    call.flags = line.flags
    if line.verb.name in _PROGRAM_TAKERS:
        call.arguments, call.program = line.arguments, line.program
    else:
        call.arguments = line.arguments + line.program
    line.verb.handler(call)


def _help(verb: Verb) -> str:
    flags = "\n".join(f"  {flag.spelling}" for flag in verb.flags)
    usage = f"kubectl {verb.name} {verb.usage}"
    return f"{inspect.getdoc(verb.handler)}\n\nUsage:\n  {usage}\n\nThe flags that k8slab models:\n{flags}"
