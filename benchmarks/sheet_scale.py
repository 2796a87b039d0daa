"""CPU time and peak memory of reading and indexing a made-up workbook: sheet_scale.py ROWS."""

import resource
import sys
import tempfile
import time
from pathlib import Path

import openpyxl

from longcheck.documents.pages import read_pages
from longcheck.retrieval.index import PassageIndex

with tempfile.TemporaryDirectory() as folder:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Stock")
    sheet.append(["Part", "Depot", "Units", "Price"])
    for row in range(int(sys.argv[1])):
        sheet.append([f"part {row}", f"depot {row % 97}", row % 500, row % 900 / 4])
    book.save(path := Path(folder, "stock.xlsx"))
    started = time.process_time()
    index = PassageIndex(Path(folder, "index"))
    index.add(read_pages(path))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{len(index):,} rows: {time.process_time() - started:.1f} s, {megabytes:.0f} MB")
