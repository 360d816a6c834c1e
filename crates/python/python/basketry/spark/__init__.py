"""Itemsets and rules on Apache Spark: a DataFrame in, a DataFrame out, and the local results.

This needs `basketry[spark]`, on the driver and on every executor.
"""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Unpack

from pyspark.sql import DataFrame
from pyspark.sql.classic.dataframe import DataFrame as ClassicFrame

from .. import _native
from .._errors import UsageError
from .._keywords import ItemsetKeywords, MiningKeywords, RuleKeywords, check, listing
from .._results import Results
from . import _frames
from ._passes import Passes

__all__ = ["itemsets", "rules", "summary"]


@listing(ItemsetKeywords)
def itemsets(data: DataFrame, **keywords: Unpack[ItemsetKeywords]) -> DataFrame:
    """Find what `basketry.itemsets` would, with the work spread over Spark's executors.

    The jobs run during the call. Transactions never reach the driver, but the results do.

    Args:
        data: A long frame, whose columns `id` and `item` name, or one with an array column.
        **keywords: Those of `basketry.itemsets`. `memory` is for each of Spark's tasks, and
            `threads` for the driver.

    Returns:
        The rows and columns of the local function, in its order.

    Raises:
        UsageError, InputError, LimitError: As the local function does. Spark's own exceptions
            come through as they are.
    """
    return _collect("itemsets", data, keywords)


@listing(RuleKeywords)
def rules(data: DataFrame, **keywords: Unpack[RuleKeywords]) -> DataFrame:
    """Find what `basketry.rules` would. All else is as for `basketry.spark.itemsets`."""
    return _collect("rules", data, keywords)


def summary(results: DataFrame) -> str:
    """What `itemsets` or `rules` found, how the input was read, and every threshold in force."""
    for field in results.schema:
        if _frames.SUMMARY in field.metadata:
            return str(field.metadata[_frames.SUMMARY])
    raise UsageError("this frame has no column that came from basketry.spark")


def _collect(kind: str, data: DataFrame, keywords: Mapping[str, object]) -> DataFrame:
    check(kind, keywords, MiningKeywords)
    if not isinstance(data, DataFrame):
        raise TypeError(f"data is a Spark DataFrame, and not {type(data).__name__}")
    if not isinstance(data, ClassicFrame):
        raise UsageError(
            "Spark Connect does not work, as it has no broadcasts or RDDs: use a classic session"
        )
    if data.isStreaming:
        raise UsageError("a streaming frame has no last transaction: read the data as a batch")
    reading, query = _frames.divide(keywords)
    with ExitStack() as cleanup:

        def open_passes(needs_time: bool, memory: int | None) -> Passes:
            return Passes(_frames.Source(data, reading, needs_time), memory, cleanup)

        found = _native.collect_on_spark(kind, open_passes, query)
    return _frames.of_results(Results(found), data.sparkSession)
