"""`basketry.mlxtend` against mlxtend itself, and where the two are meant to differ."""

import gc
import inspect
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from mlxtend import frequent_patterns as theirs
from pandas.testing import assert_frame_equal

from basketry import LimitError
from basketry import mlxtend as ours

pytestmark = pytest.mark.filterwarnings(
    "ignore:DataFrames with non-bool types", "ignore::RuntimeWarning:mlxtend"
)

MINERS = ["apriori", "fpgrowth", "fpmax"]
METRICS = inspect.signature(theirs.association_rules).parameters["return_metrics"].default
LAYOUTS = {
    "bool": lambda df: df,
    "int": lambda df: df.astype(int),
    "float": lambda df: df.astype(float),
    "mixed": lambda df: df.astype({df.columns[0]: int}),
    "sparse": lambda df: df.astype(pd.SparseDtype(bool, False)),
    "sparse int": lambda df: df.astype(int).astype(pd.SparseDtype(int, 0)),
}


def one_hot(seed, rows=47, columns=12):
    """Columns of mixed density, with an empty row or a full column."""
    random = np.random.default_rng(seed)
    cells = random.random((rows, columns)) < random.uniform(0.1, 0.8, columns)
    if seed % 2:
        cells[3] = False
    else:
        cells[:, 3] = True
    return pd.DataFrame(cells, columns=[f"item {n}" for n in random.permutation(columns)])


def assert_same_rows(found, expected):
    def in_order(df):
        sides = df.select_dtypes(object).itertuples(index=False)
        keys = [[sorted(side) for side in row] for row in sides]
        return df.iloc[sorted(range(len(df)), key=keys.__getitem__)].reset_index(drop=True)

    assert len(expected) > 0
    assert found.index.equals(pd.RangeIndex(len(found)))
    assert_frame_equal(in_order(found), in_order(expected), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("name", [*MINERS, "association_rules"])
def test_signatures(name):
    def parameters(module):
        given = inspect.signature(getattr(module, name)).parameters.values()
        return [
            (p.name, list(p.default) if p.name == "return_metrics" else p.default) for p in given
        ]

    assert parameters(ours) == parameters(theirs)


@pytest.mark.parametrize("name", MINERS)
@pytest.mark.parametrize(("seed", "layout"), list(enumerate(LAYOUTS)))
@pytest.mark.parametrize("options", [{}, {"use_colnames": True, "max_len": 4}])
def test_itemsets(name, seed, layout, options):
    df = LAYOUTS[layout](one_hot(seed))
    found = getattr(ours, name)(df, 0.15, **options)
    # From mixed columns, mlxtend's apriori gives its supports as objects.
    expected = getattr(theirs, name)(df, 0.15, **options).astype({"support": float})
    assert_same_rows(found, expected)
    assert {type(items) for items in found["itemsets"]} == {frozenset}


@pytest.mark.parametrize("layout", ["boolean", "bool[pyarrow]", pd.SparseDtype(bool, True)])
def test_other_boolean_columns(layout):
    df = one_hot(1)
    assert_frame_equal(ours.fpgrowth(df.astype(layout), 0.2), ours.fpgrowth(df, 0.2))


def test_rows_are_in_the_order_of_apriori():
    df = one_hot(2)
    assert_frame_equal(ours.apriori(df, 0.1), theirs.apriori(df, 0.1), check_exact=True)


def test_long_itemsets_that_differ_only_at_the_end_are_in_order():
    baskets = [[*range(40), last] for last in (1000, 99, 200)]
    df = pd.DataFrame([np.isin(range(1001), basket) for basket in baskets])
    assert [max(items) for items in ours.fpmax(df, 0.3)["itemsets"]] == [99, 200, 1000]


def test_labels_of_any_type_survive_a_collection():
    labels = [("size", 1), 2.5, pd.Timestamp("2024-01-01")]
    found = ours.fpmax(pd.DataFrame([[True] * 3], columns=labels), use_colnames=True)
    gc.collect()
    assert found["itemsets"].tolist() == [frozenset(labels)]


@pytest.mark.parametrize("name", MINERS)
@pytest.mark.parametrize("df", [one_hot(1), one_hot(1)[:0], one_hot(1)[[]], one_hot(1) & False])
def test_no_itemsets(name, df):
    assert_frame_equal(getattr(ours, name)(df, 1.0), theirs.apriori(one_hot(1), 1.0))


@pytest.mark.parametrize(("count", "total"), [(7, 100), (5, 6), (1, 3), (9, 9)])
def test_a_support_on_the_threshold_is_kept(count, total):
    df = pd.DataFrame({"on": np.arange(total) < count, "below": np.arange(total) < count - 1})
    assert ours.fpgrowth(df, count / total, use_colnames=True)["itemsets"].tolist() == [{"on"}]


@pytest.mark.parametrize("name", MINERS)
@pytest.mark.parametrize(
    ("df", "support", "message"),
    [
        (one_hot(0), 0, "min_support"),
        (one_hot(0), 1.5, "min_support"),
        (pd.DataFrame({"a": [1, 2]}), 0.5, "has 2"),
        (pd.DataFrame({"a": [1, 2]}, dtype=pd.SparseDtype(int, 0)), 0.5, "has 2"),
        (pd.DataFrame({"a": ["tea"]}), 0.5, "has 'tea'"),
        (pd.DataFrame({"a": [1, np.nan]}), 0.5, "NaN"),
    ],
)
def test_bad_input(name, df, support, message):
    with pytest.raises(ValueError):
        getattr(theirs, name)(df, support)
    with pytest.raises(ValueError, match=message):
        getattr(ours, name)(df, support)


@pytest.mark.parametrize("name", ["fpgrowth", "fpmax", "association_rules"])
def test_null_values_are_refused(name):
    with pytest.raises(ValueError, match="null_values=True"):
        getattr(ours, name)(one_hot(0), null_values=True)


def test_explosions_are_refused():
    df = pd.DataFrame(np.ones((2, 70), bool))
    with pytest.raises(LimitError, match=r"10 million itemsets.*max_len"):
        ours.fpgrowth(df)
    with pytest.raises(LimitError, match="10 million rules"):
        ours.association_rules(ours.fpmax(df), support_only=True)


@pytest.mark.parametrize(("seed", "metric"), list(enumerate(METRICS)))
def test_rules(seed, metric):
    itemsets = theirs.apriori(one_hot(seed), 0.2, use_colnames=seed % 3 > 0)
    everything = theirs.association_rules(itemsets, min_threshold=0)
    # Just off a value, since mlxtend may round those that are on it either way.
    options = {"metric": metric, "min_threshold": everything[metric].quantile(0.3) - 1e-9}
    found = ours.association_rules(itemsets, **options)
    assert_same_rows(found, theirs.association_rules(itemsets, **options))


def test_rules_from_more_than_one_batch():
    itemsets = ours.fpgrowth(pd.DataFrame(np.ones((1, 11), bool)))
    rules = ours.association_rules(itemsets, return_metrics=[])
    assert len(rules.drop_duplicates()) == len(rules) == 3**11 - 2 * 2**11 + 1


def test_rules_from_a_foreign_frame():
    """Shuffled, with tuples, a repeated row, and supports that no data could have."""
    itemsets = [items for length in (1, 2, 3) for items in combinations("abcde", length)]
    itemsets.append(("b", "a"))
    supports = np.random.default_rng(0).random(len(itemsets))
    df = pd.DataFrame({"itemsets": itemsets, "support": supports}).sample(frac=1, random_state=0)
    options = {"return_metrics": ["lift", "conviction", "support"]}
    assert_same_rows(ours.association_rules(df, **options), theirs.association_rules(df, **options))


@pytest.mark.parametrize("metrics", [METRICS, ["lift"]])
def test_missing_subsets_need_support_only(metrics):
    maximal = theirs.fpmax(one_hot(1), 0.15, use_colnames=True)
    for module in (ours, theirs):
        with pytest.raises(KeyError, match="support_only=True"):
            module.association_rules(maximal)
    options = {"support_only": True, "min_threshold": 0.18, "return_metrics": metrics}
    found = ours.association_rules(maximal, **options)
    assert_same_rows(found, theirs.association_rules(maximal, **options))


@pytest.mark.parametrize(("metric", "threshold"), [("confidence", "0.8"), ("lift", "1")])
@pytest.mark.parametrize("seed", range(4))
def test_a_rule_on_the_threshold_is_kept(seed, metric, threshold):
    df = one_hot(seed, rows=30, columns=11)
    itemsets = ours.fpgrowth(df, 0.1)
    share = {items: Fraction(round(s * 30), 30) for s, items in itemsets.itertuples(index=False)}
    values = {
        (left, both - left): share[both] / share[left]
        for both in share
        for left in share
        if left < both
    }
    if metric == "lift":
        values = {sides: value / share[sides[1]] for sides, value in values.items()}
    assert Fraction(threshold) in values.values()

    found = ours.association_rules(itemsets, metric=metric, min_threshold=float(threshold))
    assert {
        (row.antecedents, row.consequents): getattr(row, metric) for row in found.itertuples()
    } == {sides: float(value) for sides, value in values.items() if value >= Fraction(threshold)}


@pytest.mark.parametrize("support_only", [False, True])
def test_no_rules(support_only):
    itemsets = ours.apriori(one_hot(0), 0.3)
    options = {"min_threshold": 2, "support_only": support_only}
    found = ours.association_rules(itemsets, **options)
    assert_frame_equal(found, theirs.association_rules(itemsets, **options))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda df: df[:0], {}, "empty"),
        (lambda df: df[["support"]], {}, "columns"),
        (lambda df: df, {"metric": "charm"}, "charm"),
        (lambda df: df, {"df_orig": pd.DataFrame({"a": [3]})}, "has 3"),
    ],
)
def test_bad_itemsets(change, options, message):
    df = change(ours.apriori(one_hot(0), 0.3))
    with pytest.raises(ValueError):
        theirs.association_rules(df, **options)
    with pytest.raises(ValueError, match=message):
        ours.association_rules(df, **options)


def test_an_itemset_read_back_as_text_is_not_split_into_letters():
    with pytest.raises(TypeError, match="string"):
        ours.association_rules(pd.DataFrame({"support": [0.5], "itemsets": ["{'tea'}"]}))
