"""What the commands share: their input, and their three forms of output."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence

from k8slab.manifests.documents import Document, documents
from k8slab.manifests.flags import with_flags
from k8slab.manifests.kubelet import merged
from k8slab.manifests.read import read
from k8slab.objects.kubelet_config import KubeletConfig
from k8slab.objects.meta import Object
from k8slab.objects.release import as_release
from k8slab.objects.usage import PodMetrics
from k8slab.support.errors import Fault, InputError, warn
from k8slab.support.results import aligned, printable


def _not_empty(files: list[str]) -> Iterator[Document]:
    """Empty input is an error, since it usually means that the command before the pipe has failed."""
    empty = bool(files)
    for file in files:
        for document in documents(file):
            empty = False
            yield document
    if empty:
        raise InputError(Fault("the input is empty", file=", ".join(files)))


def objects_of(options: Namespace) -> list[Object]:
    release = as_release(options.release)
    objects = read(_not_empty(options.files), release=release)
    if options.files and not objects:
        warn("there is nothing here that k8slab models", "It reads pods, workloads, nodes and their policies.")
    if options.usage:
        usage = [found for found in read(options.usage, release=release) if isinstance(found, PodMetrics)]
        if not usage:
            raise InputError(
                Fault("there is no usage here", "Give PodMetrics, or `kubectl top pods -A`.", file=options.usage)
            )
        objects += usage
    if options.kubelet_flags:
        config = with_flags(merged(KubeletConfig(), objects), options.kubelet_flags)
        objects = [found for found in objects if not isinstance(found, KubeletConfig)] + [config]
    return objects


def answer(options: Namespace, data: object, rows: Sequence[Mapping[str, object]], text: object = None) -> None:
    """`text` stands in for the plain table where there is more to say."""
    if options.output == "json":
        print(json.dumps(data, indent=2))
    elif options.output == "csv":
        from k8slab.views.spreadsheet import as_csv

        print(printable(as_csv(rows)), end="")
    else:
        print(printable(plain(rows) if text is None else text))


def plain(rows: Sequence[Mapping[str, object]]) -> str:
    return aligned(rows) or "Nothing to show."
