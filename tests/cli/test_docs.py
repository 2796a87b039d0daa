import re


def test_the_python_example_runs(samples, monkeypatch, capsys):
    monkeypatch.chdir(samples.parent)
    (example,) = re.findall(r"```python\n(.*?)```", (samples.parent / "docs/usage.md").read_text(), re.DOTALL)
    exec(example, {})
    first, second = capsys.readouterr().out.splitlines()
    assert first.startswith("refuted")
    assert second.startswith("1.0")


def test_links_between_the_pages_lead_somewhere(samples):
    for page in [samples.parent / "README.md", *(samples.parent / "docs").glob("*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
