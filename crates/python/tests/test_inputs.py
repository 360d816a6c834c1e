"""Every kind of data gives the same results."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

import basketry

BASKETS = [[0, 1], [0, 1, 2], [1, 2], [1]]
COUNTS = {(0,): 2, (1,): 4, (2,): 2, (0, 1): 2, (1, 2): 2}
ONE_HOT = np.array([[item in basket for item in range(3)] for basket in BASKETS])
LONG = {
    "order": [number for number, basket in enumerate(BASKETS) for _ in basket],
    "item": [item for basket in BASKETS for item in basket],
}


def rows(data, **options):
    return basketry.itemsets(data, min_count=2, **options).to_arrow().to_pylist()


def counts(data, **options):
    return {tuple(row["items"]): row["count"] for row in rows(data, **options)}


@pytest.mark.parametrize(
    "data",
    [
        BASKETS,
        [set(basket) for basket in BASKETS],
        [np.array(basket) for basket in BASKETS],
        [[*basket, basket[0], None, float("nan"), pd.NA, " "] for basket in BASKETS],
        pd.DataFrame(BASKETS).to_numpy().tolist(),
        pd.Series(BASKETS),
        pl.Series(BASKETS),
        pa.array(BASKETS),
        ONE_HOT,
        np.asfortranarray(ONE_HOT),
        np.where(ONE_HOT, 1.0, np.nan),
        scipy.sparse.csr_matrix(ONE_HOT),
        scipy.sparse.csc_array(ONE_HOT.astype(int)),
        pd.DataFrame(ONE_HOT),
        pd.DataFrame(ONE_HOT.astype(int)),
        pd.DataFrame(ONE_HOT).astype(pd.SparseDtype(bool, False)),
        pd.DataFrame(LONG),
        pd.DataFrame(LONG).set_index("order"),
        pd.DataFrame(LONG).astype({"item": "category", "order": float}),
        pd.DataFrame(LONG).assign(wait=pd.Timedelta(1, "s"), shop="corner"),
        pd.DataFrame({"basket": BASKETS}),
        pl.DataFrame(LONG),
        pl.DataFrame(LONG).lazy(),
        pl.DataFrame({"basket": BASKETS}),
        pa.concat_tables([pa.table(LONG).slice(0, 3), pa.table(LONG).slice(3)]),
    ],
)
def test_integer_items_come_back_as_integers(data):
    assert counts(data) == COUNTS


@pytest.mark.parametrize(
    "data",
    [
        [[str(item) for item in basket] for basket in BASKETS],
        [[0, "1"], ["0", 1, 2], [1, "2"], [1]],
        pd.DataFrame(LONG).astype({"item": str}),
        pd.DataFrame({**LONG, "item": [0, "1", *LONG["item"][2:]]}),
        pl.DataFrame(LONG).with_columns(pl.col("item").cast(pl.String).cast(pl.Categorical)),
    ],
)
def test_text_stays_text(data):
    assert counts(data) == {tuple(map(str, items)): count for items, count in COUNTS.items()}


def test_files_and_generators(tmp_path):
    paths = [tmp_path / "first.dat", tmp_path / "second.dat"]
    paths[0].write_text("0 1\n0 1 2\n")
    paths[1].write_text("1 2\n1\n")
    assert counts(paths) == counts(list(map(str, paths))) == counts(tmp_path) == COUNTS
    assert counts(iter(basket) for basket in BASKETS) == COUNTS


def test_an_empty_basket_is_a_transaction():
    baskets = [[], ["a"], ["a"], [None]]
    table = pa.table({"basket": [*baskets, None]})
    for data in baskets, table, table.to_pandas(), pl.from_arrow(table):
        assert rows(data)[0]["support"] == 0.5


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_times_are_read_off_their_own_clocks(zone):
    start = datetime.datetime(2025, 3, 1, 7, 30)
    frame = pd.DataFrame(LONG).assign(time=pd.Timestamp(start, tz=zone))
    for data in frame, pl.from_pandas(frame):
        found = rows(data, when="hour-of-day", min_support=1)
        assert [(row["items"], row["start"], row["end"]) for row in found] == [([1], 7, 7)]


def test_a_frame_of_records_and_a_padded_frame():
    table = pd.DataFrame({"size": ["big", "big", "small"], "2024": ["no", "no", None]})
    assert counts(table, layout="table")[("2024=no", "size=big")] == 2
    padded = pd.DataFrame([["tea", "jam"], ["jam", "tea"], ["egg", None]])
    assert counts(padded, layout="baskets") == {("jam",): 2, ("tea",): 2, ("jam", "tea"): 2}


@pytest.mark.parametrize(
    ("data", "options", "error", "words"),
    [
        (["tea", "jam"], {}, TypeError, "basket 0 is 'tea'"),
        ([["tea"], 7], {}, TypeError, "basket 1 is 7"),
        ([[["tea"]]], {}, TypeError, "cannot be an item"),
        ({"a": [1]}, {}, TypeError, "mapping"),
        (7, {}, TypeError, "not int"),
        ([], {}, ValueError, "no transactions"),
        (np.array([[1, 2]]), {}, ValueError, "only 0 and 1"),
        (BASKETS, {"item": "x"}, ValueError, "data frames and files"),
        (BASKETS, {"when": "periods"}, ValueError, "needs times"),
        (pd.DataFrame(LONG).assign(item=pd.Timedelta(1, "s")), {}, Exception, "has the type"),
    ],
)
def test_what_is_no_data_is_refused(data, options, error, words):
    with pytest.raises(error, match=words):
        rows(data, **options)
