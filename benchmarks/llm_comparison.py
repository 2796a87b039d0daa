"""longcheck against FIRE and SAFE, with the three ablations and the threshold sweep, on one seeded sample.

    python benchmarks/llm_comparison.py PACK --out DIR --model hf:HuggingFaceTB/SmolLM2-1.7B-Instruct

Options that this script does not know, such as --out and --base-url, go to `longcheck eval`. Stop it at any time
and give the same command again: finished claims are kept in --out, and replies in the cache.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

import longcheck.cli

RUNS = ["--method", "longcheck", "--method", "fire", "--method", "safe", "--ablations", "--sweep"]
STARTUP_SECONDS = 120


@contextmanager
def place_to_search(pages: Path, replay: Path | None, port: int) -> Iterator[list[str]]:
    """The options that point a run at the pack's pages. The port is fixed, as cached searches are kept by address."""
    if replay is None:
        yield ["--sources", str(pages)]
        return
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen([sys.executable, replay, pages, str(port)], stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(url, server)
            yield ["--search", "searxng", "--search-url", url, "--allow-private"]
        finally:
            server.terminate()


def wait_for(url: str, server: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + STARTUP_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            httpx.get(f"{url}/search", params={"q": "ready", "format": "json"}, trust_env=False)
            return
        except httpx.TransportError:
            time.sleep(0.5)
    sys.exit(f"the stand-in web did not start at {url}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("pack", type=Path, help="a folder with claims.jsonl and pages.jsonl.gz")
    parser.add_argument("--model", required=True)
    parser.add_argument("--each", default="50", help="claims of each label")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--replay", type=Path, help="a script that, given PAGES PORT, serves them as SearXNG would")
    parser.add_argument("--port", type=int, default=8765)
    given, others = parser.parse_known_args()

    sample = ["--sample-true", given.each, "--sample-false", given.each, "--seed", given.seed]
    # As in the paper, the model may answer from what it knows, and no claim profits from another's searches.
    setting = ["--model", given.model, "--allow-knowledge", "--no-reuse-pages", *others]
    with place_to_search(given.pack / "pages.jsonl.gz", given.replay, given.port) as search:
        return longcheck.cli.main(["eval", str(given.pack / "claims.jsonl"), *RUNS, *sample, *setting, *search])


if __name__ == "__main__":
    sys.exit(main())
