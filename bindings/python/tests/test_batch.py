import os
import sys
import threading
from pathlib import Path

import mope
import pandas as pd
import pyarrow as pa
import pytest


def one_by_one(passwords):
    estimates = [p if p is None else mope.estimate(p) for p in passwords]
    return tuple([e and e[key] for e in estimates] for key in ("guesses_log10", "score"))


@pytest.fixture(scope="module")
def passwords(vectors):
    return [None if at % 50 == 7 else v["request"]["password"] for at, v in enumerate(vectors)]


@pytest.mark.parametrize("threads", [None, 1, 3])
def test_a_list_agrees_with_single_calls(passwords, threads):
    assert mope.estimate_batch(iter(passwords), threads=threads) == one_by_one(passwords)


@pytest.mark.parametrize(
    "column",
    [
        pa.array,
        pd.Series,
        lambda rows: pa.array(rows, pa.string_view()),
        lambda rows: pa.array(rows).dictionary_encode(),
        lambda rows: pa.array(["x", None, "y", *rows, "z"], pa.large_string())[3:-1],
        lambda rows: pa.chunked_array([rows[:9], [], rows[9:]], pa.string()),
    ],
)
def test_an_arrow_column_agrees_with_single_calls(passwords, column):
    for rows in (passwords, [""], [None]):
        result = mope.estimate_batch(column(rows))
        assert tuple(array.to_pylist() for array in result) == one_by_one(rows)


def test_a_short_password_is_held_to_score_2_whatever_its_guess_number():
    [guesses_log10], [score] = mope.estimate_batch(["x7Kp2#Q"])
    assert guesses_log10 > 8 and score == 2


def test_nothing_gives_nothing():
    assert mope.estimate_batch([]) == ([], [])
    assert len(mope.estimate_batch(pa.chunked_array([], pa.string())).score) == 0


@pytest.mark.parametrize("wrong", ["hunter2", [123456], pa.array([123456]), pa.table({"a": ["b"]})])
def test_what_is_not_a_column_of_strings_is_refused(wrong):
    with pytest.raises(TypeError):
        mope.estimate_batch(wrong)


def test_other_threads_run_meanwhile():
    # With switching off, the other thread runs only if the batch lets go of the GIL.
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        for _ in range(200):
            if not ran:
                mope.estimate_batch(["gravel tulip oboe"] * 1000, threads=1)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_spark_scores_a_column(passwords, monkeypatch):
    from pyspark.sql import SparkSession

    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "examples")
    monkeypatch.setitem(os.environ, "PYSPARK_PYTHON", sys.executable)
    monkeypatch.setitem(os.environ, "SPARK_LOCAL_IP", "127.0.0.1")
    from spark_scores import scored

    with (
        SparkSession.builder.master("local[2]")
        .config("spark.ui.enabled", False)
        .getOrCreate() as spark
    ):
        frame = spark.createDataFrame(enumerate(passwords), "row int, password string")
        result = scored(frame, "password")
        assert result.columns == ["row", "guesses_log10", "score"]
        _, guesses, scores = zip(*sorted(result.collect()), strict=True)
    assert (list(guesses), list(scores)) == one_by_one(passwords)
