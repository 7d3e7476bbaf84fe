"""`why`, `fit`, `drain` and `report`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from k8slab.cli.common import answer, objects_of, plain
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.loading import load
from k8slab.manifests.read import one_pod, read
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.release import as_release
from k8slab.objects.workload import Workload
from k8slab.support import files
from k8slab.support.errors import Fault, InputError, collected
from k8slab.views.rows import rows

# A file is taken for an earlier report if its first bytes hold this.
_REPORT_SIGNATURE = b"<title>Your cluster, as Kubernetes"
_SIGNATURE_WITHIN = 200


def _cluster(options: Namespace, more: Sequence[Object] = ()) -> Cluster:
    return load(objects_of(options), *more, release=options.release, nodes=options.nodes, seed=options.seed)


def why(options: Namespace) -> None:
    diagnosis = _cluster(options).why(options.subject)
    suggestions = [{"change": suggestion.change, "node": suggestion.node} for suggestion in diagnosis.suggestions]
    data = {
        "pod": diagnosis.pod.key,
        "node": diagnosis.pod.node_name or None,
        "message": diagnosis.decision.message,
        "nodes": diagnosis.decision.reasons,
        "suggestions": suggestions,
    }
    answer(options, data, rows(diagnosis), diagnosis)


def fit(options: Namespace) -> None:
    """What else is in POD_FILE, such as the pod's PriorityClass, joins the cluster."""
    objects = read(options.subject, release=as_release(options.release))
    try:
        pod = one_pod(objects)
    except InputError as error:  # it must say which of the files is meant
        raise InputError(Fault(error.problems[0].cause, file=options.subject)) from None
    others = [other for other in objects if not isinstance(other, Pod | Workload)]
    fitting = _cluster(options, others).fit(pod)
    data = {"copies": fitting.copies, "stoppedBy": fitting.stopped_by, "nodes": fitting.room}
    answer(options, data, rows(fitting), fitting)


def drain(options: Namespace) -> None:
    drained = _cluster(options).drain(options.subject, options.lost)
    pods = [
        {
            "namespace": fate.pod.namespace,
            "name": fate.pod.name,
            "outcome": fate.outcome,
            "node": fate.node,
            "detail": fate.detail,
        }
        for fate in drained.fates
    ]
    table = rows(drained)
    answer(options, {"place": drained.place, "pods": pods}, table, f"{drained.summary}\n\n{plain(table)}")


def report(options: Namespace) -> None:
    from k8slab.views.report import report as page_for  # here, because it needs the drawing libraries

    out = Path(options.out)
    if _holds_something_else(out):
        cause = "this file is no report of k8slab's, so it is kept"
        raise InputError(Fault(cause, "Choose another --out.", file=str(out)))
    with collected() as warnings:  # the page lists them too
        page = page_for(_cluster(options), warnings)
    files.replace(out, page.encode(errors="replace"))
    for warning in dict.fromkeys(warnings):
        print(warning, file=sys.stderr)
    print(f"Wrote {out}")


def _holds_something_else(path: Path) -> bool:
    """Whether writing here would destroy anything but an earlier report."""
    if not path.is_file() or path.stat().st_size == 0:
        return False
    with path.open("rb") as file:
        return _REPORT_SIGNATURE not in file.read(_SIGNATURE_WITHIN)
