"""Speed of the readers, and how language detection does on labelled packs: python benchmarks/readers.py PACK..."""

import json
import sys
from collections import Counter
from pathlib import Path
from time import process_time

from longcheck.documents.markdown import parse_markdown
from longcheck.documents.pages import read_pages
from longcheck.text.language import language_of

PARAGRAPH = "The **canal** opened in 1832 and carried slate from Pellamy to the harbour.[1] " * 4 + "\n\n"


def main(packs: list[Path]) -> None:
    for words in (5_000, 50_000):
        start = process_time()
        parse_markdown(PARAGRAPH * (words // len(PARAGRAPH.split())))
        print(f"Markdown, {words:,} words: {process_time() - start:.2f} s")
    for pack in packs:
        start = process_time()
        size = sum(len(paragraph.text) for page in read_pages(pack / "pages.jsonl.gz") for paragraph in page.paragraphs)
        seconds = process_time() - start
        with (pack / "claims.jsonl").open(encoding="utf-8") as claims:
            languages = Counter(language_of(json.loads(line)["claim"]) for line in claims)
        print(f"{pack}: {size / seconds / 1e6:.0f} million characters of pages a second; claims: {dict(languages)}")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
