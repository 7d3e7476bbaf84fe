"""Reading the command line. Each command's module is imported only when it is needed."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from k8slab.support.errors import InputError, warning_once
from k8slab.support.results import printable

SHOWS = ("tree", "files", "allocatable", "cpu", "cpusets", "oom", "namespaces", "mounts")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="k8slab", description="How Kubernetes places, confines and kills pods.")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, module: str, about: str, output: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        sub.set_defaults(module=module)
        if output:
            sub.add_argument("-o", "--output", choices=("table", "json", "csv"), default="table")
        return sub

    def question(
        name: str, module: str, about: str, subject: str = "", nodes: str = "3x4:16Gi"
    ) -> argparse.ArgumentParser:
        sub = command(name, module, about, output=name != "report")
        if subject:
            sub.add_argument("subject", metavar=subject)
        sub.add_argument(
            "files",
            nargs="*" if name == "fit" else "+",
            metavar="FILE",
            help="a file, a folder, or - for standard input",
        )
        sub.add_argument("--release", choices=("1.34", "1.16"), default="1.34")
        sub.add_argument(
            "--nodes", metavar="COUNTxCPU:MEMORY", help=f"nodes to make if the input has none (default: {nodes})"
        )
        sub.add_argument("--seed", type=int, default=0, help="for ties and generated names")
        sub.add_argument("--usage", metavar="FILE", help="PodMetrics, or the text of `kubectl top pods -A`")
        sub.add_argument(
            "--kubelet-flags", metavar="FLAGS", help="as on its command line: --kubelet-flags='--max-pods=30'"
        )
        sub.set_defaults(usual_nodes=nodes)
        return sub

    lab = command("lab", "lab", "Copy the workbook to DIR and open the tour. Other flags go to Jupyter.", output=False)
    lab.add_argument("dir", nargs="?", metavar="DIR", help="default: k8slab-workbook")
    lab.add_argument("--copy-only", action="store_true", help="do not start Jupyter")
    question("qos", "pods", "The class and the effective requests of each pod and workload.")
    schedule = question("schedule", "pods", "Admit and place every pod that has no node.")
    schedule.add_argument("--explain", metavar="POD", help="show each node against each plugin for this pod")
    cgroups = question("cgroups", "node", "One node's cgroups, and what follows from them.", nodes="1x4:16Gi")
    cgroups.add_argument("--driver", choices=("systemd", "cgroupfs"))
    cgroups.add_argument("--cgroup", choices=("v1", "v2"))
    cgroups.add_argument("--show", choices=SHOWS, default="tree")
    cgroups.add_argument("--ls", metavar="PATH", help="list a folder of /sys/fs/cgroup")
    cgroups.add_argument("--cat", metavar="PATH", help="print a file of /sys/fs/cgroup")
    evict = question("evict", "node", "Which thresholds are crossed on a node, and who goes first.", nodes="1x4:16Gi")
    evict.add_argument("--signal", default="memory.available")
    evict.add_argument("--run", metavar="DURATION", help="also let this much time pass, and show what happens")
    evict.add_argument("--admit", metavar="POD_FILE", help="also ask the kubelet about this pod")
    for sub in (cgroups, evict):
        sub.add_argument("--node", help="default: the one with the most pods")
    question("why", "what_if", "Why a pod is Pending, and what would place it.", "POD")
    question("fit", "what_if", "How many more copies of a pod fit.", "POD_FILE")
    drain = question("drain", "what_if", "What becomes of the pods of a node or a zone.", "NODE")
    drain.add_argument("--lost", action="store_true", help="it fails with no warning, so budgets play no part")
    report = question("report", "what_if", "Your cluster as one HTML page.")
    report.add_argument("--out", default="report.html")

    assign = command("assign", "teaching", "Write a notebook for each student, and a key.", output=False)
    assign.add_argument("roster", metavar="ROSTER.csv")
    assign.add_argument("--chapters", default="", metavar="3,10", help="every exercise of these chapters")
    assign.add_argument("--exercises", default="", metavar="ID[=POINTS],...", help="such as 03-class=2,10-order")
    assign.add_argument("--plugin", action="append", default=[], metavar="FILE.py", help="exercises of your own")
    assign.add_argument("--out", required=True, metavar="DIR")
    assign.add_argument("--title", default="", help="its name on the course platform (default: that of DIR)")
    assign.add_argument("--id-column", default="", metavar="HEADING", help="the roster's column of ids")
    assign.add_argument("--name-column", default="", metavar="HEADING", help="the roster's column of names")
    assign.add_argument("--encoding", default="utf-8", help="the roster's, such as cp1252 or gbk (default: utf-8)")
    take = command("take", "teaching", "Copy your own assigned notebook out of the class's folder.", output=False)
    take.add_argument("folder", metavar="FOLDER")
    take.add_argument("--id", help="default: the name that you logged in with")
    take.add_argument("--to", default=".", metavar="DIR")
    grade = command("grade", "teaching", "Mark a folder or a zip of notebooks, and add the marks to the gradebook.")
    grade.add_argument("key", metavar="KEY")
    grade.add_argument("submissions", nargs="?", metavar="SUBMISSIONS", help="leave it out to take in only your edits")
    grade.add_argument("--by-goal", metavar="ID,...|all|none", help="partial credit for these fixes, from now on")
    grade.add_argument("--column", metavar="TITLE", help="the platform's column for the totals, from now on")
    grade.add_argument("--encoding", default="utf-8", help="the gradebook's, if a spreadsheet has saved it in another")
    grade.add_argument("--out", default="grades.csv")
    grade.add_argument("--run", action="store_true", help="also run the students' functions; this is no sandbox")
    grade.add_argument("--seconds", type=float, default=5, help="time for each function (default: 5)")
    verify = command("verify", "recordings", "Hold the model against recordings of real Kubernetes.")
    verify.add_argument("files", nargs="*", metavar="FILE")
    return top


def parse(arguments: list[str]) -> argparse.Namespace:
    if arguments[:1] == ["lab"] and not {"-h", "--help"} & set(arguments):
        return argparse.Namespace(command="lab", module="lab", rest=arguments[1:])
    if "--kubelet-flags" in arguments[:-1]:  # its value starts with dashes, which argparse takes for a flag
        at = arguments.index("--kubelet-flags")
        arguments[at : at + 2] = ["=".join(arguments[at : at + 2])]
    top = parser()
    options, rest = top.parse_known_args(arguments)
    if options.command == "grade" and not options.submissions and rest and not rest[0].startswith("-"):
        options.submissions = rest.pop(0)  # argparse loses an optional argument that comes after a flag
    if rest and (not hasattr(options, "files") or any(word.startswith("-") and word != "-" for word in rest)):
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:  # files on both sides of a flag
        options.files += rest
    return options


def main(arguments: Sequence[str] | None = None) -> int:
    """0 if it answered, 1 if `verify` found a difference, 2 on bad input."""
    options = parse(list(sys.argv[1:] if arguments is None else arguments))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with warning_once():
            status = getattr(import_module(f"k8slab.cli.{options.module}"), options.command)(options)
        sys.stdout.flush()
        return int(status or 0)
    except InputError as error:
        print(printable(f"error: {error}"), file=sys.stderr)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(printable(f"error: {error.filename or 'k8slab'}: {error.strerror}"), file=sys.stderr)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 2


def run() -> None:
    """The process's entry point. It spares the time that a short-lived program need not spend."""
    gc.set_threshold(200_000, 50, 50)  # a big dump makes millions of objects, and no cycles among them
    if sys.argv[1:2] != ["lab"]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrices are multiplied, so no threads are needed
    status = main()
    gc.freeze()  # or the exit would search every object for garbage
    sys.exit(status)
