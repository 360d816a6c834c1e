"""Keywords: that they are the command line's flags, what they take, and how they are refused."""

import inspect
import re
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import basketry
from basketry._errors import reword

ROOT = Path(__file__).parents[3]
SHOP = ROOT / "testdata/shop.csv"
LOAVES = ROOT / "testdata/loaves.csv"
PANTRY = [["jam", "tea"], ["jam", "tea"], ["jam", "rye", "tea"], ["tea"], ["rye"]]
GENERAL = {"threads", "quiet", "verbose"}
# `write` and `Generated.truth` stand for these.
OUTPUT = {"path", "format", "rows", "truth"}


def flags(file: str) -> set[str]:
    source = (ROOT / "crates/cli/src" / file).read_text()
    return set(re.findall(r"#\[arg\([^\n]*\blong\b[^\n]*\n\s*(?:pub\(crate\) )?(\w+):", source))


def keywords(function: Any) -> dict[str, None]:
    parameters = inspect.signature(function).parameters.values()
    return dict.fromkeys(it.name for it in parameters if it.kind == it.KEYWORD_ONLY)


def test_the_keywords_are_the_flags() -> None:
    queries = [basketry.itemsets, basketry.rules, basketry.indirect]
    mining = flags("flags/input.rs") | flags("flags/mining.rs") | flags("flags/mod.rs")
    assert {name for query in queries for name in keywords(query)} == mining - OUTPUT
    assert set(keywords(basketry.generate)) == (flags("generate.rs") | GENERAL) - OUTPUT
    own = set(keywords(basketry.Results.recommend)) - set(keywords(basketry.indirect)) | {"top"}
    assert own == flags("recommend.rs") - OUTPUT - {"basket"}


def test_every_keyword_is_read_and_none_is_its_default() -> None:
    rules = basketry.rules(PANTRY)
    calls: list[tuple[Any, object]] = [
        (basketry.itemsets, PANTRY),
        (basketry.rules, PANTRY),
        (basketry.indirect, PANTRY),
        (basketry.generate, "T5.I2.D9"),
        (rules.recommend, ["jam"]),
    ]
    for function, data in calls:
        assert function(data, **keywords(function)).to_dict() == function(data).to_dict()
        for name in keywords(function):
            with pytest.raises(TypeError, match=f"^{name} takes"):
                function(data, **{name: [[]]})


@pytest.mark.parametrize("share", [0.07, "7%", "0.07", Decimal("0.07"), np.float32(0.07)])
def test_a_share_is_exact(share: Any) -> None:
    baskets = [["jam"]] * 7 + [["rye"]] * 6 + [["tea"]] * 87
    assert basketry.itemsets(baskets, min_support=share).to_dict()["count"] == [87, 7]


@pytest.mark.parametrize("item", ["rye", ["rye"], {"rye"}, np.array(["rye"])])
def test_a_repeated_flag_is_one_value_or_a_collection(item: Any) -> None:
    found = basketry.itemsets(PANTRY, min_count=1.0, include=item, max_length=np.int64(1))
    assert found.to_dict()["items"] == [["rye"]]


def test_bounds_are_dicts() -> None:
    rules = basketry.rules(PANTRY, min_count=1, min={"lift": 1.25}, max={"confidence": "75%"})
    assert rules.to_dict()["antecedent"] == [["jam"], ["tea"], ["tea"]]


def test_weights_and_memberships_are_dicts_or_files() -> None:
    def mined(**given: Any) -> dict[str, list[Any]]:
        return basketry.rules(
            LOAVES, layout="table", min_support=0.1, min_count=1, **given
        ).to_dict()

    weights = {"oven": 0.5, "proof": 2, "flour": 0.1}
    by_file = mined(weights=ROOT / "testdata/loaves-weights.csv")
    assert mined(weights=weights) == mined(weights=pd.Series(weights)) == by_file != mined()
    terms = {"proof": {"short": (None, None, 60, 90), "enough": [60, 90, None, float("inf")]}}
    by_file = mined(memberships=str(ROOT / "testdata/loaves-terms.csv"))
    assert mined(memberships=terms) == by_file != mined()


@pytest.mark.parametrize(
    "since", ["2025-12-01", date(2025, 12, 1), datetime(2025, 12, 1, 9), pd.Timestamp("2025-12-01")]
)
def test_a_time_is_a_date_or_its_text(since: Any) -> None:
    ends = basketry.rules(SHOP, when="periods", min_support=0.05).to_dict()["end"]
    active = basketry.rules(SHOP, when="periods", min_support=0.05, active_since=since)
    assert active.to_dict()["end"] == [end for end in ends if end >= date(2025, 12, 1)] != ends


@pytest.mark.parametrize(
    ("given", "kind", "message"),
    [
        ({"min_suport": 1}, TypeError, "Did you mean 'min_support'?"),
        ({"output": "a.csv"}, TypeError, "Call write(path)"),
        ({"min_support": True}, TypeError, "min_support takes a string or a number, not bool"),
        ({"fuzzy": "no"}, TypeError, "fuzzy takes True or False, not str"),
        ({"min_support": 5}, ValueError, "min_support=5 is more than 1: did you mean 5% or min_c"),
        ({"min_support": float("nan")}, ValueError, 'min_support: "NaN"'),
        ({"min_count": -1}, basketry.UsageError, "min_count=-1 is not a whole number"),
        ({"min_confidence": 0.5}, basketry.UsageError, "min_confidence applies to rules"),
        ({"include": "--top 3"}, basketry.UsageError, 'include="--top 3"'),
        ({"delimiter": "tab"}, basketry.UsageError, r'such as "," or "\t"'),
        ({"threads": 0}, basketry.UsageError, "threads=0 is out of range"),
        ({"min_count": 1, "max_results": 2}, basketry.LimitError, 'max_results="none"'),
        ({"weights": "missing.csv"}, FileNotFoundError, "missing.csv"),
    ],
)
def test_a_refusal_names_the_keyword(
    given: dict[str, Any], kind: type[Exception], message: str
) -> None:
    with pytest.raises(kind, match=re.escape(message)):
        basketry.itemsets(PANTRY, **given)


def test_bad_files_are_os_errors_or_input_errors(tmp_path: Path) -> None:
    path = tmp_path / "sales.csv"
    with pytest.raises(FileNotFoundError) as missing:
        basketry.rules(path)
    assert missing.value.filename == str(path)
    path.write_text("order,item,quantity\n1,jam,2\n1,tea,lots\n")
    with pytest.raises(basketry.InputError, match=r'line 3.*"lots".*; quantity needs one'):
        basketry.rules(path, id="order", item="item", quantity="quantity")


@pytest.mark.parametrize(
    ("with_flags", "with_keywords"),
    [
        ("Try --min-support 5% (9 rules).", 'Try min_support="5%" (9 rules).'),
        ("Try --max-length 3, or --target closed.", 'Try max_length=3, or target="closed".'),
        ("--id A,'B c' --item 'C\"' --no-header", 'id=["A", "B c"], item="C\\"", no_header=True'),
        (
            "--min lift=3 is more than --max lift=-2.5",
            'min={"lift": 3} is more than max={"lift": -2.5}',
        ),
        ("--id and --item both name", "id and item both name"),
        ("--when hour-of-day needs --time: so", 'when="hour-of-day" needs time: so'),
        ("give --decimal ',' or --split ';'", 'give decimal="," or split=";"'),
        ('--exclude "a \\" --top 1": no "--sort"', 'exclude="a \\" --top 1": no "--sort"'),
        ("{--top, b} in a--top.csv --unknown", "{--top, b} in a--top.csv --unknown"),
    ],
)
def test_flags_become_keywords(with_flags: str, with_keywords: str) -> None:
    assert reword(with_flags) == with_keywords


def test_a_file_that_does_not_fit_in_memory_gives_the_same_results() -> None:
    held = basketry.rules(SHOP, min_support="1%")
    for memory in ("100K", 100_000):
        spilled = basketry.rules(SHOP, min_support="1%", memory=memory)
        assert spilled.to_pandas().equals(held.to_pandas())
        assert "Disk: " in spilled.summary
    with pytest.raises(basketry.UsageError, match="512M"):
        basketry.rules(SHOP, memory=512)
