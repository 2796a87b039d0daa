"""The `serve` command itself, on the real encoders."""

import base64
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

TOWNS = ["Varn", "Holm", "Kessel", "Oster", "Brinn", "Aldmoor", "Tessen", "Lorne"]


@pytest.fixture
def client(tmp_path):
    (tmp_path / "notes.md").write_text("# Ferries\n\nThe Oster ferry was closed in 1950.")
    command = [sys.executable, "-c", "from longcheck.cli import main; main()", "serve", "--port", "0"]
    with subprocess.Popen([*command, "--sources", "notes.md"], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[1] for line in server.stderr if (found := re.search(r"ready at (\S+)", line)))
            with httpx.Client(base_url=url, timeout=600, trust_env=False) as connected:
                yield connected
        finally:
            server.terminate()
            print(server.stderr.read())  # pytest shows it if the test has failed


def order_of(number):
    """All ask about one bridge, and only the first's source agrees, so a source that leaked would show."""
    source = f"<h1>The Varn Bridge</h1><p>The Varn Bridge opened in {1931 + number}.</p>"
    return {
        "text": f"The Varn Bridge opened in 1931. The {TOWNS[number]} ferry was closed in 1950.",
        "context_files": [{"name": f"{number}.html", "data": base64.b64encode(source.encode()).decode()}],
    }


def test_eight_clients_at_once_each_get_the_report_they_get_alone(client):
    def check(number):
        report = client.post("/api/check", json=order_of(number)).raise_for_status().json()
        del report["usage"]["seconds"]
        return report

    alone = [check(number) for number in range(8)]
    with ThreadPoolExecutor(8) as clients:
        together = list(clients.map(check, reversed(range(8))))
    assert together[::-1] == alone
    assert [report["claims"][0]["verdict"] for report in alone] == ["supported"] + ["refuted"] * 7
    assert [report["claims"][0]["evidence"][0]["url"] for report in alone] == [f"{n}.html" for n in range(8)]
    assert alone[TOWNS.index("Oster")]["claims"][1]["verdict"] == "supported"
