"""Record node behaviour from the guest that run_guest.sh started, in the same network namespace:

    ip netns exec NAME python3 record.py --work WORK --out OUT --bin 1.34=DIR --bin 1.16=DIR \\
        cgroups.tree:1.34,systemd eviction.memory:1.34,cgroupfs

A job is MODULE.FUNCTION:ARG,ARG. The seed, the job's text and the
guest's cgroup version choose the numbers.
Each case lands in OUT/<suite>/<id>.json; pack.py turns those into <suite>.jsonl.gz.
"""

import argparse
import importlib
import json
import random
import signal
import socket
import sys
import traceback
from pathlib import Path

from lab import say, sh, wait_for


class Run:
    def __init__(self, options, job):
        self.work, self.out = options.work.resolve(), options.out
        self.bins = dict(item.split("=", 1) for item in options.bin)
        self.etcd = options.etcd or Path(self.bins["1.34"]) / "etcd"
        self.random = random.Random(f"{options.seed} {job} {sh('stat -fc %T /sys/fs/cgroup').strip()}")
        self.suffix = f"{self.random.getrandbits(16):04x}"

    def save(self, case):
        case["id"] += "-" + self.suffix
        path = self.out / case["suite"] / f"{case['id']}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(case))
        say("saved", case["id"])


def booted():
    try:
        return sh("echo up", 5) == "up\n"
    except OSError:
        return False


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, required=True, help="what build_guest.sh made")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--bin", action="append", required=True, metavar="VERSION=DIR")
    parser.add_argument("--etcd", type=Path, help="default: the one next to the 1.34 binaries")
    parser.add_argument("--seed", default="1")
    parser.add_argument("jobs", nargs="+")
    options = parser.parse_args()
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("refusing to run outside a private network namespace")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    wait_for(booted, "the guest", 600, 1)
    failed = False
    for job in options.jobs:
        target, _, args = job.partition(":")
        module, function = target.split(".")
        say("job", job)
        try:
            getattr(importlib.import_module(module), function)(Run(options, job), *filter(None, args.split(",")))
        except Exception:
            traceback.print_exc()
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
