"""Rows as Ray tasks. Ray places them, and runs again those of a worker or machine that is lost."""

import logging
import math
import os
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from importlib.metadata import version
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from longcheck.batch.file_bundle import pack
from longcheck.batch.rows import Row
from longcheck.batch.runner import Outcome
from longcheck.batch.worker import Job, check_on_worker
from longcheck.errors import InputError, LongcheckError, missing_extra
from longcheck.records import Failure
from longcheck.settings import Settings

LOCAL = "local"

_WORKER_MEMORY = 2 << 30
_RETRIES = 3
_PATIENCE_SECONDS = 300
_LOOPBACK = ("127.0.0.1:", "localhost:", "[::1]:")


@contextmanager
def on_loopback() -> Iterator[None]:
    """Ray that is started in here listens on loopback, and contacts no other address."""
    # Despite its name, this holds on Linux too. Without it, Ray asks the route to 8.8.8.8 for an address to bind.
    os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    from ray._private import node, ray_constants

    # Even with the dashboard and usage reports off, the API server would call the clouds' metadata services, and no
    # setting keeps it from starting. The constant comes from the variable above, unless Ray was imported earlier.
    before = node.Node.start_api_server, ray_constants.ENABLE_RAY_CLUSTER
    node.Node.start_api_server = lambda *_, **__: None  # type: ignore[method-assign]
    ray_constants.ENABLE_RAY_CLUSTER = False
    try:
        yield
    finally:
        node.Node.start_api_server, ray_constants.ENABLE_RAY_CLUSTER = before  # type: ignore[method-assign]


class Cluster:
    def __init__(self, address: str, settings: Settings, *, workers: int | None, notify: Callable[[str], None]) -> None:
        if find_spec("ray") is None:
            raise missing_extra("--ray", "ray")
        if settings.max_tokens_total:
            raise InputError("--max-tokens-total cannot go with --ray: each worker would spend that much")
        self._address = address
        # A worker's `~` is another folder.
        self._settings = settings.model_copy(update={"sources": tuple(map(os.path.expanduser, settings.sources))})
        self._workers = workers
        self._notify = notify

    def check_rows(self, rows: Iterable[Row]) -> Iterator[tuple[Row, Outcome]]:
        # A worker's checker says this too, but not to this terminal.
        if outside := [*self._settings.providers, *filter(None, [self._settings.model])]:
            self._notify(f"the workers send words from the answers to {', '.join(outside)}")
        archive = None if self._address == LOCAL else np.frombuffer(pack(self._settings), np.uint8)
        if archive is not None:
            self._notify(f"sending the rows, and {archive.size / 1e6:.1f} MB of sources and models, to {self._address}")
        with self._connected() as ray:
            # A task reads an array in its machine's object store without copying it.
            shared = (
                ray.put(Job(uuid.uuid4().hex, version("longcheck"), self._settings, str(Path.cwd()))),
                ray.put(archive),
            )
            needs = self.needs(ray.cluster_resources().get("GPU", 0))
            task = ray.remote(**needs, max_retries=_RETRIES, max_calls=0)(check_on_worker)
            running: dict[Any, Row] = {}
            waiting = iter(rows)
            while True:
                # Only so many rows are out at once, which keeps memory flat and still lets a cluster grow.
                window = self._workers or 2 * int(ray.cluster_resources().get("CPU", 0)) + 1
                running |= {task.remote(*shared, row): row for row in islice(waiting, max(window - len(running), 0))}
                if not running:
                    return
                ready, _ = ray.wait(list(running), timeout=_PATIENCE_SECONDS)
                if ready:
                    yield running.pop(ready[0]), self._outcome(ray, ready[0])
                else:
                    self._notify(f"still waiting for Ray: a worker needs {needs}; free: {ray.available_resources()}")

    def needs(self, gpus: float) -> dict[str, float]:
        """Ray shows a worker the GPU that it asked for. One that asks for none sees all, and takes the first."""
        uses_a_gpu = self._settings.device == "cuda" or (self._settings.device == "auto" and gpus > 0)
        sharing = math.ceil((self._workers or 1) / max(gpus, 1))
        needs = {"num_cpus": 1, "num_gpus": math.floor(100 / sharing) / 100 if uses_a_gpu else 0}
        return needs if self._address == LOCAL and self._workers else needs | {"memory": _WORKER_MEMORY}

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        with on_loopback() if self._address == LOCAL or self._address.startswith(_LOOPBACK) else nullcontext():
            import ray

            own: dict[str, Any] = (
                {"num_cpus": self._workers, "include_dashboard": False} if self._address == LOCAL else {}
            )
            try:
                ray.init(self._address, logging_level=logging.ERROR, log_to_driver=False, **own)
            except (OSError, ValueError, RuntimeError) as error:
                raise InputError(f"cannot use Ray at {self._address}: {error}") from error
        try:
            yield ray
        finally:
            ray.shutdown()

    def _outcome(self, ray: Any, task: Any) -> Outcome:
        try:
            done: tuple[Outcome, str | None] = ray.get(task)
        except ray.exceptions.RayTaskError as error:
            known = isinstance(error.cause, LongcheckError)
            raise InputError(
                str(error.cause) if known else f"a Ray worker cannot run longcheck: {error.cause!r}"
            ) from error
        except ray.exceptions.RayError as error:
            return Failure(code="worker_lost", message=f"Ray gave up on this row: {type(error).__name__}")
        outcome, news = done
        if news:
            self._notify(news)
        return outcome
