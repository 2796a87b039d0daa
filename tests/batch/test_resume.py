from pathlib import Path

import pytest
from support.batches import WordChecker, read_lines

from longcheck.batch.results import read_results
from longcheck.batch.rows import BrokenRow, Row
from longcheck.batch.runner import check_row, run_batch
from longcheck.errors import InputError
from longcheck.settings import Settings

OUT = Path("out.jsonl")


def rows_of(*texts):
    return [Row(id=number, response=text) for number, text in enumerate(texts, 1)]


def run(rows, checker=None, **options):
    checker = checker or WordChecker()
    run_batch(checker, rows, OUT, **options)
    return checker


def test_a_run_cut_at_any_byte_ends_like_an_unbroken_one():
    rows = rows_of("u1", "", "u3")
    run(rows)
    whole = OUT.read_bytes()
    ends = [place for place, byte in enumerate(whole) if byte == ord("\n")]
    for cut in {*range(12), *range(0, len(whole), 37), *(end + step for end in ends for step in (-1, 0, 1))}:
        OUT.write_bytes(whole[:cut])
        assert len(run(rows).checked) == sum(end > cut for end in ends)
        assert OUT.read_bytes() == whole


def test_a_finished_batch_loads_no_model():
    run(rows_of("s1"))
    assert run(rows_of("s1")).loads == 0


def test_incomplete_rows_are_tried_again_and_keep_their_place():
    run(rows_of("s1", "flaky", "s3"), WordChecker(outage=True))
    assert [result.complete for result in read_results(OUT)] == [True, False, True]
    assert run(rows_of("s1", "flaky", "s3")).checked == ["flaky"]
    assert [(result.id, result.complete) for result in read_results(OUT)] == [(1, True), (2, True), (3, True)]


def test_mended_and_added_rows_are_checked_and_moved_ones_are_not():
    first, second, third = rows_of("s1", "s2", "s3")
    run([first, BrokenRow(id=2, line=2, message="no response")])
    assert run([third, second, first]).checked == ["s3", "s2"]
    assert [line["id"] for line in read_lines(OUT)] == [3, 2, 1]


def test_outcomes_in_any_order_are_stored_in_the_rows_order():
    def backwards(rows):
        return [(row, check_row(WordChecker(), row)) for row in rows][::-1]

    run(rows_of("s1", "r2", "u3"), check_rows=backwards)
    assert [(line["id"], line["text"]) for line in read_lines(OUT)] == [(1, "s1"), (2, "r2"), (3, "u3")]


@pytest.mark.parametrize(
    ("rows", "threshold", "message"),
    [
        (rows_of("s1", "s2"), 0.9, "other settings"),
        (rows_of("s1", "r2"), 0.7, "id 2 has changed"),
        ([Row(id=1, response="s1", contexts=()), Row(id=2, response="s2")], 0.7, "id 1 has changed"),
        (rows_of("s1"), 0.7, "id 2, which no sound row has"),
    ],
)
def test_results_are_never_mixed(rows, threshold, message):
    run(rows_of("s1", "s2"), WordChecker(Settings()))
    before = OUT.read_bytes()
    with pytest.raises(InputError, match=f"{message}.*--restart"):
        run(rows, WordChecker(Settings(threshold=threshold)))
    assert OUT.read_bytes() == before
    assert len(run(rows, WordChecker(Settings(threshold=threshold)), restart=True).checked) == len(rows)


@pytest.mark.parametrize("content", ["my notes", '{"id": 1}\n', '{"batch":{"schema":2}}\n'])
def test_a_file_that_is_not_ours_is_left_alone(content):
    OUT.write_text(content)
    with pytest.raises(InputError, match="line 1"):
        run(rows_of("s1"))
    assert OUT.read_text() == content


def test_a_model_that_does_not_load_costs_no_results():
    class Unloadable(WordChecker):
        def load(self):
            raise InputError("no model")

    run(rows_of("s1"))
    with pytest.raises(InputError, match="no model"):
        run(rows_of("s1"), Unloadable(), restart=True)
    assert len(read_lines(OUT)) == 1


def test_two_batches_cannot_share_an_output():
    def intrude(done, total):
        with pytest.raises(InputError, match="another batch is writing"):
            run(rows_of("s1"))

    run(rows_of("s1"), on_progress=intrude)
    assert [path.name for path in Path().iterdir()] == [OUT.name]


def test_rows_that_change_under_the_run_stop_it():
    rows = rows_of("s1", "s2")

    def edit(done, total):
        rows[1] = Row(id=2, response="r2")

    with pytest.raises(InputError, match="rows changed"):
        run(rows, on_progress=edit)
    assert [line["id"] for line in read_lines(OUT)] == [1]
