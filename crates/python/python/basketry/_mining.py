"""The queries: itemsets, rules and indirect associations, or just their number."""

from collections.abc import Mapping
from typing import Literal, Unpack

from . import _data, _native
from ._keywords import (
    IndirectKeywords,
    ItemsetKeywords,
    MiningKeywords,
    RuleKeywords,
    check,
    listing,
)
from ._results import Results


@listing(ItemsetKeywords)
def itemsets(data: object, **keywords: Unpack[ItemsetKeywords]) -> Results:
    """Find the sets of items that often occur together.

    Args:
        data: A path, a list of baskets, a pandas or Polars frame, an Arrow table, or a NumPy or
            SciPy one-hot matrix.
        **keywords: The flags of `basketry itemsets`, with `_` for `-`. The usual ones:

            - `id`, `item`, `time`: the columns, when a row is one item of a transaction.
            - `min_support`: the least share of transactions, as `0.02` or `"2%"`. With neither
              this nor `min_count`, one is chosen that gives a useful number of results.
            - `min_length`, `max_length`: the fewest and the most items.
            - `target`: `"frequent"`, `"closed"`, `"maximal"` or `"generators"`.
            - `when`: `"lifespan"`, `"periods"`, or a ring such as `"hour-of-day"`.
            - `top`, `sort`: keep the first few by any measure.

    Returns:
        Rows of `items`, `count` and `support`, the commonest first.

    Raises:
        UsageError: The keywords make no sense, alone or on this data.
        InputError: The data cannot be read.
        LimitError: There are more than `max_results`.
    """
    return _collect("itemsets", data, keywords)


@listing(RuleKeywords)
def rules(data: object, **keywords: Unpack[RuleKeywords]) -> Results:
    """Find association rules: what else is in the transactions that hold some items.

    Args:
        data: A path, a list of baskets, a frame, an Arrow table or a one-hot matrix.
        **keywords: The flags of `basketry rules`: those of `itemsets`, and among others:

            - `min_confidence`: the least confidence, as `0.6` or `"60%"`.
            - `antecedent`, `consequent`: an item, or a list of them, that a side must hold.
            - `min`, `max`: bounds on any measure, such as `{"lift": 3}`.
            - `non_redundant`, `significant`: drop the rules that add nothing, or may be chance.
            - `measures`: more columns, such as `["leverage", "conviction"]`, or `"all"`.

    Returns:
        Rows of `antecedent`, `consequent`, `count`, `support`, `confidence`, `lift` and
        `interest`, by lift. With `when`, each also has its `start` and `end`.

    Raises:
        UsageError, InputError, LimitError: As for `itemsets`.
    """
    return _collect("rules", data, keywords)


@listing(IndirectKeywords)
def indirect(data: object, **keywords: Unpack[IndirectKeywords]) -> Results:
    """Find items that stand in for each other: they rarely meet, yet keep the same company.

    Args:
        data: A path, a list of baskets, a frame, an Arrow table or a one-hot matrix.
        **keywords: The flags of `basketry indirect`. Its own are:

            - `max_pair_support`, `max_pair_lift`: what the pair must stay below.
            - `min_dependence`: the least dependence of each of the two on their mediator.

    Returns:
        A row for each pair and mediator, by the lesser dependence.

    Raises:
        UsageError, InputError, LimitError: As for `itemsets`.
    """
    return _collect("indirect", data, keywords)


@listing(MiningKeywords)
def count(
    kind: Literal["itemsets", "rules", "indirect"], data: object, **keywords: Unpack[MiningKeywords]
) -> int:
    """Count what `itemsets`, `rules` or `indirect` would find, and keep none of it.

    The number may be far past `max_results`.

    >>> count("itemsets", [range(100)], min_count=1) == 2**100 - 1
    True
    """
    check("count", keywords, MiningKeywords)
    return _native.count(kind, _data.prepare(data), dict(keywords))


def _collect(kind: str, data: object, keywords: Mapping[str, object]) -> Results:
    # A keyword of another kind of query gets through, so that its refusal can say why.
    check(kind, keywords, MiningKeywords)
    found = _native.collect(kind, _data.prepare(data), dict(keywords))
    return Results(found, is_negative=bool(keywords.get("negative")))
