"""`why`, `fit`, `drain` and `report`."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

from k8slab.cli.common import answer, objects_of, plain
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.loading import load
from k8slab.manifests.read import one_pod, read
from k8slab.objects.pod import Pod
from k8slab.objects.release import as_release
from k8slab.objects.workload import Workload
from k8slab.support import files
from k8slab.support.errors import Fault, InputError, collected
from k8slab.views.rows import rows


def _cluster(options: Namespace, *more: object) -> Cluster:
    return load(objects_of(options), *more, release=options.release, nodes=options.nodes, seed=options.seed)  # type: ignore[arg-type]


def why(options: Namespace) -> None:
    found = _cluster(options).why(options.subject)
    data = {
        "pod": found.pod.key,
        "node": found.pod.node_name or None,
        "message": found.decision.message,
        "nodes": found.decision.reasons,
        "suggestions": [{"change": each.change, "node": each.node} for each in found.suggestions],
    }
    answer(options, data, rows(found), found)


def fit(options: Namespace) -> None:
    """What else is in POD_FILE, such as the pod's PriorityClass, joins the cluster."""
    objects = read(options.subject, release=as_release(options.release))
    try:
        pod = one_pod(objects)
    except InputError as error:
        raise InputError(Fault(error.problems[0].cause, file=options.subject)) from None
    found = _cluster(options, [each for each in objects if not isinstance(each, Pod | Workload)]).fit(pod)
    answer(options, {"copies": found.copies, "stoppedBy": found.stopped_by, "nodes": found.room}, rows(found), found)


def drain(options: Namespace) -> None:
    found = _cluster(options).drain(options.subject, options.lost)
    pods = [
        {"namespace": f.pod.namespace, "name": f.pod.name, "outcome": f.outcome, "node": f.node, "detail": f.detail}
        for f in found.fates
    ]
    answer(options, {"place": found.place, "pods": pods}, rows(found), f"{found.summary}\n\n{plain(rows(found))}")


def report(options: Namespace) -> None:
    from k8slab.views.report import report as write

    out = Path(options.out)
    if out.is_file() and out.stat().st_size:
        with out.open("rb") as existing:
            if b"<title>Your cluster, as Kubernetes" not in existing.read(200):
                raise InputError(
                    Fault("this file is no report of k8slab's, so it is kept", "Choose another --out.", file=str(out))
                )
    with collected() as warnings:
        page = write(_cluster(options), warnings)
    files.replace(out, page.encode(errors="replace"))
    print(*dict.fromkeys(warnings), sep="\n", end="\n" * bool(warnings), file=sys.stderr)
    print(f"Wrote {out}")
