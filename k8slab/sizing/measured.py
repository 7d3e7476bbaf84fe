"""The reader's own usage, from a CSV file or a DataFrame."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pandas as pd

from k8slab.manifests.read import as_upload
from k8slab.objects.host import Host
from k8slab.objects.quantity import Mi, Quantity, about, millicores_in
from k8slab.sizing.service import MOMENT_MINUTES, MOMENTS_PER_DAY, ServiceUsage, by_clock_alone
from k8slab.sizing.sizes import MOST_REPLICAS
from k8slab.support.errors import Fault, InputError, closest, warn
from k8slab.support.results import counted, listed, printable
from k8slab.support.shapes import described

T = TypeVar("T")
COLUMNS = ("time", "service", "cpu", "memory")
MOST_DAYS = 8
MOST_SERVICES = 50
_HEADING = f"The first line must name the columns {listed(COLUMNS)}."
_UNIX_SECONDS = r"[0-9]{9,10}(\.[0-9]*)?"
_YEAR_FIRST = r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ].+"


def measured(usage: object, host: Host) -> list[ServiceUsage]:
    """The services in the order in which they first appear. Every moment has the mean CPU and the highest memory."""
    cells = _cells_of(usage)
    samples = pd.DataFrame(
        {
            "time": _times(cells),
            "service": cells.column("service", printable),
            "cpu": cells.column("cpu", lambda text: _millicores(text, host)),
            "memory": cells.column("memory", _bytes),
            "replicas": cells.column("replicas", _replicas) if "replicas" in cells.table else 1,
        }
    )
    repeated = samples.index[samples.duplicated(["time", "service"])]
    if len(repeated):
        hint = "Give one row for each service and time, with what one of its pods uses."
        raise cells.error(repeated[0], "time", "this service has a row for this time already", hint)
    if samples["service"].nunique() > MOST_SERVICES:
        raise InputError(Fault(f"the count of services is past the limit of {MOST_SERVICES}", file=cells.file))

    samples["moment"] = (samples["time"] - samples["time"].min()) // pd.Timedelta(minutes=MOMENT_MINUTES)
    last = int(samples["moment"].max())
    if last >= MOST_DAYS * MOMENTS_PER_DAY:
        cause = f"this is {last // MOMENTS_PER_DAY} days after the earliest time, and the limit is {MOST_DAYS}"
        raise cells.error(samples.index[samples["moment"] == last][0], "time", cause)
    return [_service(str(name), rows, last + 1) for name, rows in samples.groupby("service", sort=False)]


class UsageCells:
    """A table of text, whose index is the position that each row had in the input."""

    def __init__(self, table: pd.DataFrame, file: str) -> None:
        self.file = file
        text = table.reset_index(drop=True).astype("string").fillna("")
        text.columns = pd.Index([str(name).strip().lower() for name in table.columns])
        for name in (*COLUMNS, "replicas"):
            if list(text.columns).count(name) > 1:
                raise InputError(Fault(f"two columns are called {name}", file=file))
        missing = [name for name in COLUMNS if name not in text]
        if missing:
            found = printable(listed(text.columns))[:100]
            raise InputError(Fault(f"no column is called {missing[0]}; there are {found}", _HEADING, file=file))

        misspelt = None if "replicas" in text else closest("replicas", text.columns, cutoff=0.8)
        if misspelt:
            raise InputError(Fault(f"there is a column {printable(misspelt)!r}", "Did you mean replicas?", file=file))

        self.table = pd.DataFrame({name: text[name].str.strip() for name in (*COLUMNS, "replicas") if name in text})
        self.table = self.table[(self.table != "").any(axis="columns")]
        if self.table.empty:
            raise InputError(Fault("there are no rows of usage", file=file))

    def column(self, name: str, read: Callable[[str], T]) -> pd.Series:
        values = []
        for position, text in zip(self.table.index, self.table[name], strict=True):
            if not text:
                raise self.error(position, name, "this is empty", "Fill it in, or delete the row.")
            try:
                values.append(read(text))
            except InputError as error:
                raise self.error(position, name, error.problems[0].cause, error.problems[0].hint) from None
        return pd.Series(values, index=self.table.index)

    def error(self, position: int, name: str, cause: str, hint: str = "") -> InputError:
        if self.file:
            return InputError(Fault(cause, hint, name, self.file, line=position + 2))  # line 1 is the heading
        return InputError(Fault(cause, hint, f"the DataFrame's row {position}, {name}"))


def _cells_of(usage: object) -> UsageCells:
    if isinstance(usage, pd.DataFrame):
        has_named_index = any(name and name not in usage.columns for name in usage.index.names)
        return UsageCells(usage.reset_index() if has_named_index else usage, file="")
    if isinstance(usage, io.IOBase):
        ((name, content),) = as_upload(usage).items()
        return _cells_in(content, name)
    if not isinstance(usage, str | os.PathLike):
        hint = "For another made-up day, write seed=1."
        raise InputError(Fault(f"expected a CSV file's path or a DataFrame, and found {described(usage)}", hint))

    path = os.fspath(usage)
    could_be_a_manifest = "\n" in path or "{" in path
    if could_be_a_manifest and not os.path.exists(path):
        raise InputError(Fault("this text is no CSV file's path", "For the CSV itself, give io.StringIO(text)."))
    try:
        content = Path(path).read_bytes()  # pandas would fetch a path that looks like a URL
    except (OSError, ValueError) as error:
        raise InputError(Fault(f"cannot read it: {getattr(error, 'strerror', error)}", file=path[:200])) from None
    return _cells_in(content, path)


def _cells_in(content: bytes, path: str) -> UsageCells:
    if not content.strip():
        raise InputError(Fault("this file is empty", _HEADING, file=path))
    try:
        file = io.StringIO(content.decode("utf-8-sig"), newline="")
        table = pd.read_csv(file, sep=None, engine="python", dtype=str, na_filter=False, skip_blank_lines=False)
    except UnicodeError:
        raise InputError(Fault("it is not UTF-8 text", "Save it as CSV UTF-8.", file=path)) from None
    except (ValueError, csv.Error) as error:
        raise InputError(Fault(f"cannot read it as CSV: {error}", _HEADING, file=path)) from None
    if not isinstance(table.index, pd.RangeIndex):  # pandas has taken the spare cells for the rows' names
        hint = "Write 0.5 and not 0,5, and end no row with a comma."
        raise InputError(Fault("this row has more cells than the heading", hint, file=path, line=2))
    return UsageCells(table, path)


def _times(cells: UsageCells) -> pd.Series:
    """Only forms that have one meaning are taken: 01/02/2026 has two."""
    text = cells.table["time"]
    seconds = pd.to_numeric(text.where(text.str.fullmatch(_UNIX_SECONDS))).astype(float)
    as_seconds = pd.to_datetime(seconds, unit="s", utc=True)
    as_dates = pd.to_datetime(text.where(text.str.fullmatch(_YEAR_FIRST)), format="ISO8601", utc=True, errors="coerce")
    times = as_seconds if seconds.notna().any() else as_dates
    unread = times.index[times.isna()]
    if len(unread):
        hint = "Write every time like 2026-03-01 14:30, or every time in Unix seconds."
        raise cells.error(unread[0], "time", f"cannot read the time {text[unread[0]]!r:.40}", hint)
    return times


def _millicores(text: str, host: Host) -> int:
    millicores = millicores_in(text)
    capacity = host.node.capacity["cpu"]
    if millicores < 0:
        raise InputError(f"{text} is below zero")
    if millicores > capacity:
        hint = "A bare number is whole CPUs: write 250m or 0.25. If it is right, give a larger node_cpu."
        raise InputError(Fault(f"{text} is more than a node's {about('cpu', capacity)}", hint))
    return millicores


def _bytes(text: str) -> int:
    size = Quantity.parse(text).value
    if size < Mi // 8 and size != 0:
        raise InputError(Fault(f"{text} is too little for a container", "A bare number is bytes. Write 512Mi."))
    return size


def _replicas(text: str) -> int:
    count = Quantity.parse(text)
    if count.milli % 1000 or not 1 <= count.value <= MOST_REPLICAS:
        raise InputError(f"{text} is not a whole number from 1 to {MOST_REPLICAS}")
    return count.value


def _service(name: str, rows: pd.DataFrame, moments: int) -> ServiceUsage:
    """It is played with the most replicas that it ever had, and its work is spread over those."""
    replicas = int(rows["replicas"].max())
    if rows["replicas"].min() < replicas:
        warn(f"the replicas of {name} change, and the most, {replicas}, are played all day")
    rows = rows.assign(cpu=rows["cpu"] * rows["replicas"] / replicas)
    by_moment = rows.groupby("moment").agg({"cpu": "mean", "memory": "max"})
    gaps = moments - len(by_moment)
    if gaps:
        cause = f"{name} has no sample in {gaps} of {counted(moments, 'moment')} of {MOMENT_MINUTES} minutes"
        warn(cause, "The sample before stands in, or else the first.")
    filled = by_moment.reindex(range(moments)).ffill().bfill().round().astype("int64")
    return ServiceUsage(
        name, replicas, by_clock_alone(filled["cpu"].tolist()), by_clock_alone(filled["memory"].tolist())
    )
