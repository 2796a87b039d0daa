"""The command in its own process, on the real encoders and a real Ray cluster."""

import os
import re
import secrets
import signal
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest
from support.batches import findings, read_lines, write_rows

from longcheck.cli import main

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")

LONGCHECK = [sys.executable, "-c", "import sys; from longcheck.cli import main; sys.exit(main())"]
TOWNS = [start + end for start in ("Al", "Bor", "Kir", "Mor", "Wen") for end in ("vik", "holm", "stad", "mouth")]
SOURCE = "# Tarn Tower\n\nThe Tarn Tower is 212 metres tall. It stands in Norway.\n"
WAIT_SECONDS = 900


def answer(number, year):
    contexts = [f"The {TOWNS[number]} Bridge was opened to traffic in {1900 + number}."]
    return {"id": number, "response": f"The {TOWNS[number]} Bridge opened in {year}.", "contexts": contexts}


ROWS = [
    {"id": "shared", "response": "The Tarn Tower is 212 metres tall."},
    *(answer(number, 1900 + number if number else 1977) for number in range(17)),
    {"id": "nothing retrieved", "response": answer(1, 1901)["response"], "contexts": []},
    {"id": "refusal", "response": "I'm sorry, but I can't help with that."},
]


class Batches:
    def __init__(self, folder):
        self.folder = folder
        self.source = folder / "docs" / "tower.md"
        self.source.parent.mkdir()
        self.source.write_text(SOURCE)
        self.started = []

    def start(self, out, *options, rows=ROWS):
        source = write_rows(out.with_suffix(".rows"), rows)
        command = [*LONGCHECK, "batch", source, "--out", out, "--sources", self.source.parent, "--no-cache", *options]
        with out.with_suffix(".log").open("w") as log:
            self.started.append(subprocess.Popen(command, stderr=log, cwd=self.folder))
        return self.started[-1]

    def finish(self, out, process):
        assert process.wait(WAIT_SECONDS) == 0, out.with_suffix(".log").read_text()
        return findings(out)


@pytest.fixture(scope="module")
def batches(tmp_path_factory):
    batches = Batches(tmp_path_factory.mktemp("batches"))
    yield batches
    for process in batches.started:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def unbroken(batches):
    out = batches.folder / "unbroken.jsonl"
    batches.finish(out, batches.start(out))
    return out


def wait_for(condition, process):
    deadline = time.monotonic() + WAIT_SECONDS
    while not condition():
        assert process.poll() is None, "the batch ended too soon"
        assert time.monotonic() < deadline
        time.sleep(0.01)


def lines_in(out):
    return out.read_bytes().count(b"\n") if out.exists() else 0


def workers_in(out):
    return [int(pid) for pid in re.findall(r"worker (\d+) on .* has loaded", out.with_suffix(".log").read_text())]


def test_each_row_sees_the_sources_and_its_own_contexts_only(unbroken):
    verdicts = {line["id"]: [claim["verdict"] for claim in line["claims"]] for line in read_lines(unbroken)}
    assert (verdicts["shared"], verdicts[0], verdicts[1]) == (["supported"], ["refuted"], ["supported"])
    assert (verdicts["nothing retrieved"], verdicts["refusal"]) == (["unverifiable"], [])


def test_two_kills_and_another_order_change_nothing(batches, unbroken, tmp_path):
    out = tmp_path / "out.jsonl"
    for lines in (3, 9):
        process = batches.start(out, rows=ROWS[::-1])
        wait_for(lambda lines=lines: lines_in(out) >= lines, process)
        process.kill()
        assert process.wait() == -signal.SIGKILL
    assert batches.finish(out, batches.start(out, rows=ROWS[::-1]))[::-1] == findings(unbroken)
    assert main(["compare", str(unbroken), str(out)]) == 0


def test_compare_fails_when_a_tenth_had_a_number_changed(batches, unbroken, tmp_path, capsys):
    out = tmp_path / "out.jsonl"
    rows = [answer(row["id"], 1955) if row["id"] in (4, 11) else row for row in ROWS]
    batches.finish(out, batches.start(out, rows=rows))
    assert main(["compare", str(unbroken), str(out)]) == 1
    assert f"The {TOWNS[4]} Bridge opened in 1955" in capsys.readouterr().out


@needs_ray
def test_ray_on_this_machine_resumes_a_plain_run(batches, unbroken, tmp_path):
    out = tmp_path / "out.jsonl"
    out.write_bytes(b"".join(unbroken.read_bytes().splitlines(keepends=True)[4:]))
    assert batches.finish(out, batches.start(out, "--ray", "--workers", "1")) == findings(unbroken)
    assert len(workers_in(out)) == 1


@pytest.fixture(autouse=True)
def own_ray_state(monkeypatch):
    """Without a token Ray would store one in the home folder."""
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())


@pytest.fixture
def cluster():
    """A head that runs no task, and two nodes of one worker each."""
    from longcheck.batch.cluster import on_loopback

    with on_loopback():
        from ray.cluster_utils import Cluster

        head = {"num_cpus": 0, "include_dashboard": False}
        nodes = Cluster(initialize_head=True, head_node_args=head)
    try:
        for _ in range(2):
            nodes.add_node(num_cpus=1, memory=2 << 30)
        assert nodes.address.startswith("127.0.0.1:")
        yield nodes
    finally:
        nodes.shutdown()


@needs_ray
def test_a_cluster_that_loses_a_worker_and_cannot_see_the_sources_matches_a_plain_run(
    batches, unbroken, cluster, tmp_path
):
    out = tmp_path / "out.jsonl"
    process = batches.start(out, "--ray", cluster.address, rows=ROWS[::-1])
    wait_for(lambda: "sending" in out.with_suffix(".log").read_text(), process)
    batches.source.unlink()
    try:
        wait_for(lambda: workers_in(out), process)
        os.kill(workers_in(out)[0], signal.SIGKILL)
        assert lines_in(out) < len(ROWS) - 5
        assert batches.finish(out, process)[::-1] == findings(unbroken)
    finally:
        batches.source.write_text(SOURCE)
    assert 2 <= len(workers_in(out)) <= 3
