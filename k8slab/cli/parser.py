"""Reading the command line. Besides the flags, the options name the `command` and the `module` that holds it."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from k8slab import __version__
from k8slab.objects.release import DEFAULT_RELEASE, RELEASES

NODE_PARTS = ("tree", "files", "allocatable", "cpu", "cpusets", "oom", "namespaces", "mounts")
_THREE_NODES = "3x4:16Gi"
_ONE_NODE = "1x4:16Gi"


def parse(arguments: Sequence[str]) -> Namespace:
    words = list(arguments)
    asks_for_help = "-h" in words or "--help" in words
    if words[:1] == ["lab"] and not asks_for_help:  # most of its flags are Jupyter's, so it reads them itself
        return Namespace(command="lab", module="lab", rest=words[1:])

    parser = _parser(words)
    options, left_over = parser.parse_known_args(_with_kubelet_flags_joined(words))

    # argparse loses a positional argument that comes after a flag, if it could do without it.
    lacks_submissions = options.command == "grade" and not options.submissions
    if lacks_submissions and left_over and not left_over[0].startswith("-"):
        options.submissions = left_over.pop(0)
    if left_over:
        has_unknown_flag = any(word.startswith("-") and word != "-" for word in left_over)
        if has_unknown_flag or not hasattr(options, "files"):
            parser.error(f"unrecognized arguments: {' '.join(left_over)}")
        options.files += left_over
    if options.command in ("why", "drain") and _has_file_for_subject(options):
        parser.error(f"the name comes first, and then the files: k8slab {options.command} NAME FILE")
    return options


def _has_file_for_subject(options: Namespace) -> bool:
    names_a_missing_file = any(file != "-" and not os.path.exists(file) for file in options.files)
    return names_a_missing_file and os.path.isfile(options.subject)


def _with_kubelet_flags_joined(words: list[str]) -> list[str]:
    """The value of `--kubelet-flags` starts with dashes. Unless `=` joins the two, argparse takes it for a flag."""
    if "--kubelet-flags" not in words[:-1]:
        return words
    position = words.index("--kubelet-flags")
    value = words[position + 1]
    return [*words[:position], f"--kubelet-flags={value}", *words[position + 2 :]]


def _parser(words: list[str]) -> ArgumentParser:
    """If the line starts with a command, no time is spent on the arguments of the others."""
    named = [entry for entry in _COMMANDS if words[:1] == [entry[0]]]
    parser = ArgumentParser(prog="k8slab", description="How Kubernetes places, confines and kills pods.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, module, add_arguments, summary in named or _COMMANDS:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(module=module)
        add_arguments(command)
    return parser


def _add_output(command: ArgumentParser) -> None:
    command.add_argument("-o", "--output", choices=("table", "json", "csv"), default="table")


def _add_cluster(command: ArgumentParser, usual_nodes: str = _THREE_NODES, needs_files: bool = True) -> None:
    """The arguments that describe the cluster which a question is about."""
    how_many = "+" if needs_files else "*"
    command.add_argument("files", nargs=how_many, metavar="FILE", help="a file, a folder, or - for standard input")
    releases = "; ".join(release.label for release in RELEASES.values())
    command.add_argument(
        "--release", choices=list(RELEASES), default=DEFAULT_RELEASE, help=f"of Kubernetes: {releases}"
    )
    command.add_argument(
        "--nodes",
        metavar="COUNTxCPU:MEMORY[:ZONES]",
        help=f"nodes to make if the input has none (default: {usual_nodes})",
    )
    command.add_argument("--seed", type=int, default=0, help="for ties and generated names")
    command.add_argument("--usage", metavar="FILE", help="PodMetrics, or the text of `kubectl top`")
    command.add_argument(
        "--kubelet-flags", metavar="FLAGS", help="as on its command line: --kubelet-flags='--max-pods=30'"
    )
    command.set_defaults(usual_nodes=usual_nodes)


def _add_node(command: ArgumentParser) -> None:
    command.add_argument("--node", help="default: the one with the most pods")


def _lab(command: ArgumentParser) -> None:
    command.add_argument("dir", nargs="?", metavar="DIR", help="default: k8slab-workbook")
    command.add_argument("--copy-only", action="store_true", help="only add and update chapters; do not start Jupyter")


def _qos(command: ArgumentParser) -> None:
    _add_output(command)
    _add_cluster(command)


def _schedule(command: ArgumentParser) -> None:
    _add_output(command)
    _add_cluster(command)
    command.add_argument("--explain", metavar="POD", help="show each node against each plugin for this pod")


def _cgroups(command: ArgumentParser) -> None:
    _add_output(command)
    _add_cluster(command, usual_nodes=_ONE_NODE)
    command.add_argument("--driver", choices=("systemd", "cgroupfs"))
    command.add_argument("--cgroup", choices=("v1", "v2"))
    command.add_argument("--show", choices=NODE_PARTS, default="tree")
    command.add_argument("--ls", metavar="PATH", help="list a folder of /sys/fs/cgroup")
    command.add_argument("--cat", metavar="PATH", help="print a file of /sys/fs/cgroup")
    _add_node(command)


def _evict(command: ArgumentParser) -> None:
    _add_output(command)
    _add_cluster(command, usual_nodes=_ONE_NODE)
    command.add_argument("--signal", help="such as nodefs.available; without it, the one that is crossed")
    command.add_argument("--run", metavar="DURATION", help="also let this much time pass, and show what happens")
    command.add_argument("--admit", metavar="POD_FILE", help="also ask the kubelet about this pod")
    _add_node(command)


def _why(command: ArgumentParser) -> None:
    _add_output(command)
    command.add_argument("subject", metavar="NAME", help="a pod, a workload or a node")
    _add_cluster(command)


def _fit(command: ArgumentParser) -> None:
    _add_output(command)
    command.add_argument("subject", metavar="POD", help="a file with one pod or workload, or the name of one in FILE")
    _add_cluster(command, needs_files=False)


def _drain(command: ArgumentParser) -> None:
    _add_output(command)
    command.add_argument("subject", metavar="NODES", help="a node or a zone, several as a,b, or a selector: pool=old")
    _add_cluster(command)
    command.add_argument("--lost", action="store_true", help="it fails with no warning, so budgets play no part")


def _check(command: ArgumentParser) -> None:
    _add_output(command)
    _add_cluster(command)
    command.add_argument(
        "--change", nargs="+", action="extend", required=True, metavar="FILE", help="manifests, or - for standard input"
    )


def _report(command: ArgumentParser) -> None:
    _add_cluster(command)
    command.add_argument("--out", default="report.html")


def _assign(command: ArgumentParser) -> None:
    command.add_argument("roster", metavar="ROSTER.csv")
    command.add_argument(
        "--chapters", action="append", default=[], metavar="3-5,10", help="every exercise of these chapters"
    )
    command.add_argument(
        "--exercises", action="append", default=[], metavar="ID[=POINTS],...", help="such as 03-class=2,10-order"
    )
    command.add_argument("--plugin", action="append", default=[], metavar="FILE.py", help="exercises of your own")
    command.add_argument("--out", required=True, metavar="DIR")
    command.add_argument("--title", default="", help="its name on the course platform (default: that of DIR)")
    command.add_argument("--id-column", default="", metavar="HEADING", help="the roster's column of ids")
    command.add_argument("--name-column", default="", metavar="HEADING", help="the roster's column of names")
    command.add_argument("--encoding", default="utf-8", help="the roster's, such as cp1252 or gbk (default: utf-8)")


def _take(command: ArgumentParser) -> None:
    command.add_argument("folder", metavar="FOLDER")
    command.add_argument("--id", help="default: the name that you logged in with")
    command.add_argument("--to", default=".", metavar="DIR")


def _grade(command: ArgumentParser) -> None:
    _add_output(command)
    command.add_argument("key", metavar="KEY")
    command.add_argument(
        "submissions", nargs="?", metavar="SUBMISSIONS", help="leave it out to take in only your edits"
    )
    command.add_argument("--by-goal", metavar="ID,...|all|none", help="partial credit for these fixes, from now on")
    command.add_argument("--column", metavar="TITLE", help="the platform's column for the totals, from now on")
    command.add_argument(
        "--encoding", default="utf-8", help="the gradebook's, if a spreadsheet has saved it in another"
    )
    command.add_argument("--out", default="grades.csv")
    command.add_argument("--run", action="store_true", help="also run the students' functions; this is no sandbox")
    command.add_argument("--seconds", type=float, default=5, help="time for each function (default: 5)")


def _verify(command: ArgumentParser) -> None:
    _add_output(command)
    command.add_argument("files", nargs="*", metavar="FILE")


# Each command's name, the module that holds it, the function that adds its arguments, and its line in the help.
_COMMANDS = (
    ("lab", "lab", _lab, "Copy or update the workbook in DIR, and open the tour. Other flags go to Jupyter."),
    ("qos", "pods", _qos, "The class and the effective requests of each pod and workload."),
    ("schedule", "pods", _schedule, "Admit and place every pod that has no node."),
    ("cgroups", "node", _cgroups, "One node's cgroups, and what follows from them."),
    ("evict", "node", _evict, "Which thresholds are crossed on a node, and who goes first."),
    ("why", "why", _why, "What is wrong with a pod or a workload, and what would put it right."),
    ("fit", "what_if", _fit, "How many more copies of a pod fit."),
    ("drain", "what_if", _drain, "What becomes of the pods when nodes are drained or lost."),
    ("check", "check", _check, "What applying a change to a cluster would do. Exits 1 if it does not fit."),
    ("report", "report", _report, "Your cluster as one HTML page."),
    ("assign", "teaching", _assign, "Write a notebook for each student, and a key."),
    ("take", "teaching", _take, "Copy your own assigned notebook out of the class's folder."),
    ("grade", "teaching", _grade, "Mark a folder or a zip of notebooks, and add the marks to the gradebook."),
    ("verify", "recordings", _verify, "Hold the model against recordings of real Kubernetes."),
)
