"""Results in each form: frames, files, displays and recommendations."""

import csv
import doctest
import json
import re
import sys
from collections import Counter
from datetime import date, datetime
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import basketry

ROOT = Path(__file__).parents[3]
SHOP = ROOT / "testdata/shop.csv"
LOAVES = ROOT / "testdata/loaves.csv"
PANTRY = [["jam", "tea"], ["jam", "tea"], ["jam", "rye", "tea"], ["tea"], ["rye"]]


def pantry_rules() -> basketry.Results:
    return basketry.rules(PANTRY, min_count=2)


def test_every_form_holds_the_same_rows() -> None:
    rules = pantry_rules()
    expected = {
        "antecedent": [["jam"], ["tea"]],
        "consequent": [["tea"], ["jam"]],
        "count": [3, 3],
        "support": [0.6, 0.6],
        "confidence": [1.0, 0.75],
        "lift": [1.25, 1.25],
        "interest": pytest.approx([0.2, 0.15]),
    }
    assert (len(rules), rules.columns) == (2, list(expected))
    assert rules.to_dict() == expected
    assert rules.to_arrow().to_pydict() == expected
    assert rules.to_polars().to_dict(as_series=False) == expected
    frame = rules.to_pandas()
    assert {name: frame[name].tolist() for name in frame} == expected
    assert frame["antecedent"].dtype == pd.ArrowDtype(pa.list_(pa.string()))
    assert frame["count"].dtype == "int64"


@pytest.mark.parametrize("items", [range(-3, 13), ["é" * size for size in range(9, 25)]])
def test_many_batches_hold_every_itemset_in_order(items: Any) -> None:
    baskets = [list(items), list(items)[:9], list(items)[5:]]
    expected = Counter(
        frozenset(subset)
        for basket in baskets
        for size in range(len(basket))
        for subset in combinations(basket, size + 1)
    )
    table = basketry.itemsets(baskets, min_count=1).to_arrow()
    table.validate(full=True)
    counts = table["count"].to_pylist()
    assert table["items"].num_chunks > 1
    assert counts == sorted(expected.values(), reverse=True)
    assert dict(zip(map(frozenset, table["items"].to_pylist()), counts, strict=True)) == expected


def test_no_results_still_have_typed_columns() -> None:
    none = basketry.rules(PANTRY, min_count=4)
    assert none.to_arrow().schema == pantry_rules().to_arrow().schema
    assert none.to_pandas().shape == none.to_polars().shape == (0, 7)
    assert repr(none).startswith("0 rules")
    assert "<tbody></tbody>" in none._repr_html_()


@pytest.mark.parametrize(
    ("query", "data", "keywords", "start"),
    [
        (basketry.rules, SHOP, {"when": "periods", "measures": "all"}, date),
        (basketry.itemsets, SHOP, {"when": "lifespan", "granule": "hour"}, datetime),
        (basketry.itemsets, SHOP, {"when": "hour-of-day"}, int),
        (basketry.indirect, SHOP, {"min_count": 20, "min_dependence": 0.05}, None),
        (basketry.rules, LOAVES, {"layout": "table", "min_support": 0.2}, None),
    ],
)
def test_arrow_agrees_with_parquet(
    query: Any, data: Path, keywords: dict[str, Any], start: type | None, tmp_path: Path
) -> None:
    results = query(data, **keywords)
    results.write(tmp_path / "results.parquet")
    expected = repr(pq.read_table(tmp_path / "results.parquet").to_pydict())
    assert len(results) > 0
    assert repr(results.to_arrow().to_pydict()) == repr(results.to_dict()) == expected
    assert start is None or type(results.to_dict()["start"][0]) is start


def test_pandas_needs_no_pyarrow(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("basketry._table.find_spec", lambda _: None)
    first = basketry.rules(SHOP, when="periods").to_pandas().iloc[0]
    assert (first["antecedent"], first["start"]) == (["mince pies"], pd.Timestamp("2025-11-24"))


def test_the_extension_or_the_keyword_picks_the_format(tmp_path: Path) -> None:
    rules = pantry_rules()

    def written(results: basketry.Results, name: str, format: str | None = None) -> str:
        results.write(tmp_path / name, format)
        return (tmp_path / name).read_text()

    assert next(csv.DictReader(written(rules, "a.CSV").splitlines()))["antecedent"] == "{jam}"
    assert json.loads(written(rules, "a.txt", "jsonl").splitlines()[1])["confidence"] == 0.75
    assert "<AssociationModel" in written(rules, "a.pmml")
    assert written(basketry.itemsets(PANTRY, min_count=4), "a.fimi") == "tea (4)\n"
    page = written(basketry.rules(SHOP, when="periods"), "a.html")
    assert all(part in page for part in ["shop.csv", "mince pies", "periods of at least 7 days"])


def test_a_refused_write_leaves_the_file_alone(tmp_path: Path) -> None:
    data, weights, link = tmp_path / "data.csv", tmp_path / "weights.csv", tmp_path / "link.csv"
    data.write_text("order,item\n1,jam\n1,tea\n")
    weights.write_text("jam,2\n")
    link.symlink_to(data)
    rules = basketry.rules(data, weights=weights, min_count=1)
    other = tmp_path / "other.xlsx"
    other.write_text("mine")
    for results, path, format, problem in [
        (rules, link, None, "would replace the input"),
        (rules, weights, None, "would replace the input"),
        (rules.recommend(["jam"]), data, None, "would replace the input"),
        (rules, other, None, "names no format"),
        (rules, other, "excel", "is not a format"),
        (rules, other, "fimi", "(?i)fimi"),
        (rules.recommend(["jam"]), other, "html", "no place for a basket"),
        (basketry.rules(PANTRY, negative=True, min_count=1), other, "bkr", "negative=True"),
    ]:
        before = path.read_text()
        with pytest.raises(basketry.UsageError, match=problem):
            results.write(path, format)
        assert path.read_text() == before
    with pytest.raises(FileNotFoundError):
        rules.write(tmp_path / "missing/rules.csv")


def test_saved_rules_come_back(tmp_path: Path) -> None:
    rules = basketry.rules(SHOP, when="periods")
    rules.write(tmp_path / "rules.bkr")
    saved = basketry.read_rules(tmp_path / "rules.bkr")
    assert saved.to_dict() == rules.to_dict()
    offers = saved.recommend(["mince pies"], at=date(2025, 12, 20), top=1, by="lift")
    assert offers.to_dict()["recommendation"] == ["mulled wine"]
    assert len(saved.recommend(["mince pies"], at="2025-06-01")) == 0
    with pytest.raises(basketry.InputError, match=r"basketry\.rules\(data\)\.write"):
        basketry.read_rules(SHOP)


def test_recommendations_answer_one_basket_or_many() -> None:
    def offers(baskets: object, **keywords: Any) -> list[tuple[int, str]]:
        rows = pantry_rules().recommend(baskets, **keywords).to_dict()
        return list(zip(rows["basket"], rows["recommendation"], strict=True))

    assert offers({"jam"}) == offers(("jam", None, float("nan"))) == [(1, "tea")]
    assert offers(pd.Series(["jam"])) == offers(pd.Series([["jam"]])) == [(1, "tea")]
    assert offers([]) == []
    assert offers([["tea"], [], ["figs"], ["jam"]]) == [(1, "jam"), (4, "tea")]
    frame = pl.DataFrame({"cart": ["a", "b"], "what": ["tea", "jam"], "day": [2, 1]})
    assert offers(frame, id="cart", item="what", time="day") == [(1, "jam"), (2, "tea")]
    numbered = basketry.rules([[1, 20], [1, 20], [3]], min_count=2)
    assert numbered.recommend([1]).to_dict()["recommendation"] == [20]
    with pytest.raises(basketry.UsageError, match=r'^"jan".*Did you mean "jam"'):
        offers(["jan"])
    with pytest.raises(FileNotFoundError, match=r"one basket is \['jam'\]"):
        offers("jam")
    with pytest.raises(basketry.UsageError, match="only rules"):
        basketry.itemsets(PANTRY).recommend(["jam"])


def test_displays_are_short_and_keep_names_as_text() -> None:
    results = basketry.itemsets(
        [["<script>\x1b[2J", *"abcd"]], min_count=1, include="<script>\x1b[2J"
    )
    page = results._repr_html_()
    assert "<script>" not in page
    assert page.count("&lt;script&gt;") == 11
    assert "\x1b" not in repr(results)
    assert repr(results).startswith("16 itemsets in 1 transaction")
    assert repr(results).endswith("… and 6 more rows")


def test_the_summary_names_keywords_and_the_legend_explains_terms() -> None:
    assert "chosen since no min_support was given" in basketry.rules(SHOP).summary
    loaves = basketry.rules(LOAVES, layout="table", min_support="30%", min_confidence=0.9)
    assert loaves.legend == ["proof: low ≤ 50 (partly to 90)"]


def test_generated_rows_match_their_file_and_can_be_mined(tmp_path: Path) -> None:
    made = basketry.generate("T10.I4.D20K", seed=3, seasons=2, quantities=True, days=60)
    made.write(tmp_path / "made.csv")
    saved = pl.read_csv(tmp_path / "made.csv", try_parse_dates=True)
    assert made.to_dict() == saved.to_dict(as_series=False)
    assert len(made) == len(saved)
    assert [pattern["kind"] for pattern in made.truth] == ["season", "season"]
    planted = made.truth[0]["items"]
    found = basketry.itemsets(made, when="periods", min_support=0.01, include=planted)
    assert set(planted) in map(set, found.to_dict()["items"])
    with pytest.raises(basketry.UsageError, match="fimi has no place"):
        made.write(tmp_path / "made.dat")


def test_generate_checks_its_keywords() -> None:
    assert basketry.generate("T5.I2.D9", start=date(2020, 2, 3)).to_dict()["time"][0].year == 2020
    assert list(basketry.generate("T5.I2.D9").to_dict()) == ["transaction", "item"]
    assert "mince pies" in basketry.generate("shop", seed=2, names=False).to_dict()["item"]
    with pytest.raises(basketry.UsageError, match="shop takes only seed"):
        basketry.generate("shop", days=3)
    with pytest.raises(basketry.UsageError, match="correlation must be from 0 to 1"):
        basketry.generate("T5.I2.D9", correlation=2)


def test_the_examples_in_the_docs_hold(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "testdata").symlink_to(ROOT / "testdata")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    page = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "python.md", None, 0)
    outcomes = [doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(page)]
    outcomes += [doctest.testmod(sys.modules[name]) for name in ["basketry", "basketry._mining"]]
    assert all(outcome.attempted and not outcome.failed for outcome in outcomes)
