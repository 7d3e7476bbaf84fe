"""The reader's own usage."""

import io

import pandas as pd
import pytest

import k8slab
from k8slab.objects.quantity import Mi
from tests.views.legibility import collisions

pytestmark = pytest.mark.usefixtures("said")
CSV = """time,service,cpu,memory
2026-03-02 09:00,api,0.25,314572800
2026-03-02 09:05,api,750m,400Mi
2026-03-02 09:10,api,1,310Mi
"""


@pytest.fixture
def from_file(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "usage.csv").write_bytes(text.encode(encoding))
        return k8slab.day_of_usage(tmp_path / "usage.csv")

    return read


def numbers(day):
    (api,) = day.services
    return api.name, api.cpu.undisturbed, [size // Mi for size in api.memory.undisturbed]


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace(",", ";"),
        CSV.replace(",", "\t") + "\n\n",
        CSV.replace("time,service,cpu", "Time, Service, CPU"),
        CSV.replace("2026-03-02 09:10", "2026-03-02T10:10:00+01:00"),
        CSV.replace("2026-03-02 09:00", "1772442000")
        .replace("2026-03-02 09:05", "1772442300.5")
        .replace("2026-03-02 09:10", "1772442600"),
    ],
)
def test_a_moment_has_the_mean_cpu_and_the_highest_memory(from_file, text):
    assert numbers(from_file(text)) == ("api", [500, 1000], [400, 310])


def test_a_dataframe_may_have_real_times_in_its_index():
    frame = pd.read_csv(io.StringIO(CSV), parse_dates=["time"], index_col="time")
    assert numbers(k8slab.day_of_usage(frame)) == ("api", [500, 1000], [400, 310])
    with pytest.raises(k8slab.InputError, match="the DataFrame's row 1, cpu: this is empty"):
        k8slab.day_of_usage(frame.assign(cpu=[1, None, 2]))


def test_a_gap_is_filled_aloud(from_file, said):
    assert numbers(from_file(CSV.replace("09:10", "09:30")))[1] == [500, 500, 500, 1000]
    assert "api has no sample in 2 of 4 moments" in said[0]


def test_changing_replicas_keep_the_total_work():
    day = k8slab.day_of_usage(pd.read_csv(io.StringIO(CSV)).assign(replicas=[4, 4, 2]))
    assert day.play().services["api"].wanted == [2000, 2000]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("memory", "mem", "usage.csv: no column is called memory; there are time, service, cpu and mem"),
        ("750m", "750", "usage.csv:3: cpu: 750 is more than a node's 4000m. A bare number is whole CPUs"),
        ("750m", '"0,75"', "usage.csv:3: cpu: '0,75' is not a quantity"),
        ("750m", "-1", "usage.csv:3: cpu: -1 is below zero"),
        ("400Mi", "400", "usage.csv:3: memory: 400 is too little"),
        ("400Mi", "", "usage.csv:3: memory: this is empty"),
        ("400Mi", "400Mi,7", "cannot read it as CSV.* line 3"),
        ("2026-03-02 09:05", "\n02/03/2026 09:05", "usage.csv:4: time: cannot read the time '02/03/2026 09:05'"),
        ("09:05", "09:00", "usage.csv:3: time: this service has a row for this time already"),
        ("03-02 09:10", "04-02 09:10", "usage.csv:4: time: this is 31 days after"),
        (CSV, "time,service,cpu,memory\n", "there are no rows"),
        (CSV, "", "usage.csv: this file is empty"),
        (CSV, "time,service,cpu,memory\n2026-03-02 09:00,api,0,5,1Gi\n", "usage.csv:2: this row has more cells"),
        (CSV, "time,service,cpu,memory,replica\n2026-03-02 09:00,api,1,1Gi,9\n", "Did you mean replicas"),
        ("750m", "750Mi", "usage.csv:3: cpu: 750Mi is a size"),
    ],
)
def test_a_mistake_is_named_with_its_line(from_file, old, new, message):
    with pytest.raises(k8slab.InputError, match=message):
        from_file(CSV.replace(old, new))


def test_other_mistakes(from_file, tmp_path):
    with pytest.raises(k8slab.InputError, match="not UTF-8"):
        from_file(CSV, "utf-16")
    with pytest.raises(k8slab.InputError, match=r"absent\.csv: cannot read it"):
        k8slab.day_of_usage(tmp_path / "absent.csv")
    with pytest.raises(k8slab.InputError, match="write seed=1"):
        k8slab.day_of_usage(1)
    with pytest.raises(k8slab.InputError, match="only made-up usage has a second day"):
        from_file(CSV).challenge()


def test_many_services_are_cut_with_a_sign():
    rows = [["2026-03-02 09:00", f"a-service-with-a-long-name-{number}", 1, "1Gi"] for number in range(14)]
    day = k8slab.day_of_usage(pd.DataFrame(rows, columns=["time", "service", "cpu", "memory"]))
    usage, played = k8slab.plot(day), k8slab.plot(day.play())
    assert "6 more services not shown" in usage.alt
    assert "4 calmer services have no lane" in played.axes[0].get_title("left")
    assert collisions(usage) == collisions(played) == []


def test_replicas_that_change_are_not_evened_out_in_silence(said):
    rows = [["2026-03-02 09:00", "api", "1", "1Gi", 3], ["2026-03-02 09:10", "api", "1", "1Gi", 4]]
    k8slab.day_of_usage(pd.DataFrame(rows, columns=["time", "service", "cpu", "memory", "replicas"]))
    assert "the most, 4, are played all day" in "".join(said)
