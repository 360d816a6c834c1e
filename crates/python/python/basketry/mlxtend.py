"""The functions of ``mlxtend.frequent_patterns``, on basketry's engine.

Switching takes one import::

    from basketry.mlxtend import apriori, association_rules, fpgrowth, fpmax

Signatures and columns are those of mlxtend 0.25. Results that lie exactly on a threshold are
always kept, and ``null_values=True`` is refused. This module needs pandas.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from basketry import _data, _native

__all__ = ["apriori", "association_rules", "fpgrowth", "fpmax"]

_Floats = NDArray[np.float64]


def _ratio(above: _Floats, below: _Floats, otherwise: float) -> _Floats:
    return np.where(below == 0, otherwise, above / below)


# Each metric, from the counts of a rule (b, for both), its antecedent (a), its consequent (c) and
# all transactions (n). Whole numbers are divided only once, so a value that equals a threshold
# rounds to the same float as the threshold does.
_METRICS: dict[str, Callable[[_Floats, _Floats, _Floats, int], _Floats]] = {
    "antecedent support": lambda b, a, c, n: a / n,
    "consequent support": lambda b, a, c, n: c / n,
    "support": lambda b, a, c, n: b / n,
    "confidence": lambda b, a, c, n: b / a,
    "lift": lambda b, a, c, n: b * n / (a * c),
    "representativity": lambda b, a, c, n: np.ones_like(b),
    "leverage": lambda b, a, c, n: (b * n - a * c) / (n * n),
    "conviction": lambda b, a, c, n: np.where(b < a, a * (n - c) / (n * (a - b)), np.inf),
    "zhangs_metric": lambda b, a, c, n: _ratio(
        b * n - a * c, np.maximum(b * (n - a), a * (c - b)), 0
    ),
    "jaccard": lambda b, a, c, n: b / (a + c - b),
    "certainty": lambda b, a, c, n: _ratio(b * n - a * c, a * (n - c), 0),
    "kulczynski": lambda b, a, c, n: b * (a + c) / (2 * a * c),
}

# Up to here, the product of two counts is exact in a float.
_MOST_TRANSACTIONS = 2**26


def apriori(
    df: pd.DataFrame,
    min_support: float = 0.5,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
    low_memory: bool = False,
    n_jobs: int = 1,
) -> pd.DataFrame:
    """The same as `fpgrowth`. ``verbose``, ``low_memory`` and ``n_jobs`` have no effect."""
    return _mine(df, min_support, use_colnames, max_len, maximal=False)


def fpgrowth(
    df: pd.DataFrame,
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """Find the frequent itemsets of a one-hot frame.

    Args:
        df: A row for each transaction and a column for each item, dense or sparse, holding
            True and False or 1 and 0.
        min_support: The least share of the rows that hold an itemset, in (0, 1].
        null_values: Must be False.
        use_colnames: Whether items are the labels of the columns, and not their positions.
        max_len: The most items in an itemset.
        verbose: Has no effect.

    Returns:
        The columns ``support`` and ``itemsets``, which holds frozensets. Short itemsets come
        first, and those of one length are in the order of the columns.
    """
    _refuse_nulls(null_values)
    return _mine(df, min_support, use_colnames, max_len, maximal=False)


def fpmax(
    df: pd.DataFrame,
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """Find the frequent itemsets that have no frequent superset, as `fpgrowth` finds them all.

    ``max_len`` leaves out the longer ones, and does not put their subsets in their place.
    """
    _refuse_nulls(null_values)
    return _mine(df, min_support, use_colnames, max_len, maximal=True)


def association_rules(
    df: pd.DataFrame,
    num_itemsets: int | None = 1,
    df_orig: pd.DataFrame | None = None,
    null_values: bool = False,
    metric: str = "confidence",
    min_threshold: float = 0.8,
    support_only: bool = False,
    return_metrics: Sequence[str] = tuple(_METRICS),
) -> pd.DataFrame:
    """Split itemsets into the rules whose ``metric`` is at least ``min_threshold``.

    Args:
        df: The columns ``support`` and ``itemsets``, from any miner.
        num_itemsets: Has no effect.
        df_orig: The one-hot frame. It is checked, and has no other effect.
        null_values: Must be False.
        metric: Any of the default ``return_metrics``.
        min_threshold: The least value of that metric.
        support_only: Select by support, and leave the other metrics NaN. Then ``df`` need not
            hold the subsets of its itemsets.
        return_metrics: The columns that follow ``antecedents`` and ``consequents``.

    Raises:
        KeyError: If ``df`` lacks a side of some rule, unless ``support_only`` is set.
    """
    _refuse_nulls(null_values)
    if df_orig is not None:
        _one_hot(df_orig)
    if len(df) == 0:
        raise ValueError("df is empty: there are no itemsets to make rules from")
    if not {"support", "itemsets"} <= set(df.columns):
        raise ValueError("df must have the columns 'support' and 'itemsets'")
    if support_only:
        metric = "support"
    if metric not in _METRICS:
        raise ValueError(f"metric must be one of {', '.join(_METRICS)}, not {metric!r}")

    supports = dict(zip(map(_frozen, df["itemsets"].tolist()), df["support"].tolist(), strict=True))
    if support_only:
        supports = {items: share for items, share in supports.items() if share >= min_threshold}
    counts, total = _as_counts(np.array(list(supports.values()), dtype=np.float64))
    splits = _native.Splits(list(supports), support_only)
    sets = _objects(splits.sets)
    counts = np.append(counts, np.full(len(sets) - len(counts), np.nan))

    with np.errstate(divide="ignore", invalid="ignore"):
        kept, found = [], 0
        for batch in splits:
            rules = np.frombuffer(batch, np.uint32).reshape(-1, 3)
            both, left, right = counts[rules.T]
            kept.append(rules[_METRICS[metric](both, left, right, total) >= min_threshold])
            found += len(kept[-1])
            splits.check_limit(found)
        if not found:
            return pd.DataFrame(columns=["antecedents", "consequents", *return_metrics])

        rules = np.concatenate(kept)
        both, left, right = (counts[places] for places in rules.T)
        columns: dict[str, Any] = {
            "antecedents": sets.take(rules[:, 1]),
            "consequents": sets.take(rules[:, 2]),
        }
        if support_only:
            columns |= {name: np.full(found, np.nan) for name in return_metrics}
        for name in ["support"] if support_only else return_metrics:
            columns[name] = _METRICS[name](both, left, right, total)
    return pd.DataFrame(columns, copy=False)


def _mine(
    df: pd.DataFrame, min_support: float, use_colnames: bool, max_len: int | None, *, maximal: bool
) -> pd.DataFrame:
    if not 0 < min_support <= 1:
        raise ValueError(f"min_support must be above 0 and at most 1, not {min_support}")
    if max_len is not None and max_len < 0:
        raise ValueError(f"max_len must not be negative, and is {max_len}")
    total = len(df)
    counts = bytearray()
    sets: list[frozenset[Any]] = []
    if df.size:
        # Comparing shares serves both 0.07 and 7 / 100, where ceil(0.07 * 100) would be 8.
        least = bisect_left(range(total), float(min_support), key=lambda count: count / total)
        labels = list(df.columns if use_colnames else range(df.shape[1]))
        longest = int(min(max_len, len(labels))) if max_len else None
        matrix = _data.ones(_one_hot(df))
        counts, sets = _native.frozen_itemsets(matrix, labels, least, longest, maximal)
    columns = {
        "support": np.frombuffer(counts, np.uint32) / total,
        "itemsets": pd.Series(_objects(sets), dtype=object, copy=False),
    }
    return pd.DataFrame(columns, copy=False)


def _refuse_nulls(null_values: bool) -> None:
    if null_values:
        raise ValueError(
            "null_values=True is not supported: count missing values as absent with "
            "df.fillna(False), or leave their rows out with df.dropna()"
        )


def _one_hot(df: Any) -> Any:
    """The frame as a NumPy or SciPy matrix, if it holds nothing but yes and no."""
    is_sparse = df.size > 0 and all(
        isinstance(dtype, pd.SparseDtype) and pd.notna(dtype.fill_value) and not dtype.fill_value
        for dtype in set(df.dtypes)
    )
    matrix = df.sparse.to_coo() if is_sparse else df.to_numpy()
    values = matrix.data if is_sparse else matrix
    if values.dtype == bool:
        return matrix
    if pd.isna(values).any():
        raise ValueError("df has missing values (NaN): count them as absent with df.fillna(False)")
    ones = values == 1
    others = values[~ones & (values != 0)]
    if others.size:
        raise ValueError(f"df may hold only True, False, 0 and 1, and has {others.item(0)!r}")
    return matrix if is_sparse else ones


def _frozen(items: Any) -> frozenset[Any]:
    if isinstance(items, str):
        raise TypeError(f"an itemset must be a collection of items, not the string {items!r}")
    return frozenset(items)


def _objects(sets: list[frozenset[Any]]) -> NDArray[np.object_]:
    return np.fromiter(sets, dtype=object, count=len(sets))


def _as_counts(supports: _Floats) -> tuple[_Floats, int]:
    """Whole counts and their total, if the supports are such shares; otherwise them and 1."""
    total = 1
    while total <= _MOST_TRANSACTIONS and np.isfinite(supports).all():
        counts = np.rint(supports * total)
        unexplained = supports[counts / total != supports]
        if not unexplained.size:
            return counts, total
        denominator = Fraction(unexplained[0]).limit_denominator(_MOST_TRANSACTIONS).denominator
        if total % denominator == 0:
            break
        total = math.lcm(total, denominator)
    return supports, 1
