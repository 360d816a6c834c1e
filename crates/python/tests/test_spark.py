"""Spark in local mode, under tight limits, against the local functions."""

import os
import signal
import subprocess
import sys
import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f
from spark_support import assert_equal, frame, kept, sales, session

import basketry
import basketry.spark
from basketry.spark import _passes

SALES = sales(1500)
LONG = {"id": "order", "item": "the.item", "quantity": "units"}


@pytest.fixture(scope="module")
def spark():
    limits = {
        "spark.driver.maxResultSize": "1m",
        "spark.rpc.message.maxSize": "1",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "1000",
    }
    with session("local[2]", limits) as spark:
        yield spark


@pytest.fixture(autouse=True)
def leaves_nothing_in_spark(spark: SparkSession):
    yield
    assert kept(spark) == 0
    assert not spark.sparkContext.getJobTags()


@pytest.fixture(scope="module")
def long(spark: SparkSession) -> DataFrame:
    return frame(spark, SALES)


def compare(kind: str, data: DataFrame, table: pa.Table, **keywords) -> DataFrame:
    found = getattr(basketry.spark, kind)(data, **keywords)
    keywords.pop("memory", None)
    expected = getattr(basketry, kind)(table, **keywords)
    assert len(expected) > 0
    assert_equal(found, expected)
    return found


@pytest.mark.parametrize(
    ("kind", "keywords"),
    [
        ("itemsets", {"min_support": "1%", "target": "closed", "max_basket_size": 4}),
        ("itemsets", {"min_count": 5, "include": "a", "exclude": "b", "max_length": 3}),
        ("rules", {"min_support": 0.02, "min_confidence": 0.3, "target": "maximal"}),
        ("itemsets", {"min_support": "5%", "when": "lifespan", "active_since": "2024-02-10"}),
        ("rules", {"min_support": "15%", "min_confidence": 0.4, "when": "periods", "time": "at"}),
        ("rules", {"min_support": "5%", "min_confidence": 0.3, "when": "day-of-week"}),
    ],
)
def test_a_long_frame_gives_the_local_results(long: DataFrame, kind: str, keywords) -> None:
    compare(kind, long, SALES, **LONG, **keywords)


def test_orders_stay_whole_across_tiny_batches_and_blocks(spark: SparkSession) -> None:
    table = pa.table(
        {
            "till": [row % 2 for row in range(6000)],
            "day": [date(2024, 1, 1) + timedelta(row // 20) for row in range(6000)],
            "sku": [row * row % 23 for row in range(6000)],
        }
    )
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", "3")
    try:
        keywords = {"id": ["till", 2], "item": "sku", "when": "lifespan", "granule": "week"}
        compare("itemsets", frame(spark, table), table, **keywords, min_count=99, memory="1MB")
    finally:
        spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", "1000")


def test_arrays_of_text_are_read_as_the_local_reader_does(spark: SparkSession) -> None:
    baskets = [["7", " tea", "tea"], [], None, [None, ""], ["7", "jam"]] * 2000
    table = pa.table({"basket": [*baskets, *[["total", "7"], ["total"]] * 5]})
    found = compare("rules", frame(spark, table).repartition(7), table, min_count=5)
    assert found.where(f.array_contains("antecedent", "total")).count() == 1


def test_empty_arrays_count_even_in_a_partition_of_their_own(spark: SparkSession) -> None:
    table = pa.table({"basket": [["tea"], ["tea"], [], [], None]})
    parts = frame(spark, table.slice(0, 2)).union(frame(spark, table.slice(2)))
    found = compare("itemsets", parts, table, min_count=1)
    assert [row.support for row in found.collect()] == [0.5]


def test_integer_items_and_times_and_a_chosen_support(spark: SparkSession) -> None:
    baskets = [[row % 3, 10 + row % 5, float("nan")] for row in range(40)]
    table = pa.table({"basket": baskets, "tick": range(40)})
    keywords = {"when": "periods", "time": "tick", "min_count": 3, "top": 9}
    found = compare("itemsets", frame(spark, table), table, **keywords)
    assert dict(found.dtypes)["items"] == "array<bigint>"


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_instants_are_on_the_session_clock_or_that_of_time_zone(spark: SparkSession, zone) -> None:
    times = [datetime(2024, 3, 9, tzinfo=UTC) + timedelta(hours=hour) for hour in range(60)]
    instants = pa.array(times, pa.timestamp("us", "America/New_York"))
    table = pa.table({"basket": [[f"x{hour // 20}"] for hour in range(60)], "at": instants})
    keywords = {"when": "lifespan", "granule": "hour", "min_support": 0.5, "min_count": 1}
    compare("itemsets", frame(spark, table), table, **keywords, time_zone=zone)


def test_text_times_have_one_format_or_are_refused(spark: SparkSession) -> None:
    table = pa.table({"basket": [["a"]] * 2, "on": ["01/01/2024", "01/13/2024"]})
    data, keywords = frame(spark, table), {"when": "lifespan", "time": "on", "min_count": 1}
    with pytest.raises(basketry.UsageError, match=r"day first; month first.*time_format"):
        basketry.spark.itemsets(data, **keywords)
    compare("itemsets", data, table, **keywords, time_format="month-first")
    with pytest.raises(basketry.InputError, match=r'^the data frame, column on: .*"01/13/2024"'):
        basketry.spark.itemsets(data, **keywords, time_format="day-first")


def test_no_results_keep_their_columns_and_no_transactions_are_an_error(spark: SparkSession):
    table = pa.table({"basket": [["a"], ["b"]]})
    data = frame(spark, table)
    found = basketry.spark.rules(data, min_count=1, min_confidence=0.5)
    assert_equal(found, basketry.rules(table, min_count=1, min_confidence=0.5))
    assert found.dtypes[0] == ("antecedent", "array<string>")
    with pytest.raises(basketry.InputError, match="there are no transactions"):
        basketry.spark.itemsets(data.limit(0))


def test_transactions_and_results_may_both_exceed_the_limits_of_the_driver(
    spark: SparkSession, tmp_path: Path
) -> None:
    item = [f.pmod(f.hash("id", f.lit(place)), f.lit(700)) for place in range(10)]
    data = spark.range(150_000).select(f.array(*item).alias("basket"))
    data.write.parquet(str(tmp_path / "data"))
    with pytest.raises(Exception, match="maxResultSize"):
        data.toArrow()
    keywords = {"min_count": 25, "max_length": 2}
    basketry.spark.itemsets(data, **keywords, memory="32MB").write.parquet(str(tmp_path / "found"))
    expected = basketry.itemsets(pq.read_table(tmp_path / "data"), **keywords)
    assert len(expected) > 150_000
    assert pq.read_table(tmp_path / "found").to_pydict() == expected.to_dict()


def test_an_explosion_is_refused_without_being_spelled_out(spark: SparkSession) -> None:
    data = spark.range(2, numPartitions=1).select(f.sequence(f.lit(1), f.lit(60)).alias("basket"))
    with pytest.raises(basketry.LimitError, match="max_results"):
        basketry.spark.itemsets(data, min_count=1)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"negative": True}, "negative=True does not work on Spark"),
        ({"weights": {"a": 1}}, "weights does not work on Spark"),
        ({"target": "generators"}, 'target="generators" does not work on Spark'),
        ({"target": "closed", "when": "periods"}, 'target="closed" with when does not work on'),
        ({"algorithm": "apriori"}, 'algorithm="apriori" does not work on Spark'),
        ({"label": "units"}, "label does not work on Spark"),
        ({"fuzzy": True}, "fuzzy does not work on Spark"),
        ({"min_support": "lots"}, "min_support"),
        ({"memory": "lots"}, "memory"),
        ({"item": "sku"}, "item='sku' names no column of 1 'Order'"),
        ({"id": None}, "id and item for a long frame"),
    ],
)
def test_a_refusal_names_the_keyword_before_any_job(long: DataFrame, keywords, message) -> None:
    tracker = long.sparkSession.sparkContext.statusTracker()
    jobs = tracker.getJobIdsForGroup()
    with pytest.raises(basketry.UsageError, match=message):
        basketry.spark.rules(long, **LONG | keywords)
    assert set(tracker.getJobIdsForGroup()) <= set(jobs)


def test_an_exception_of_sparks_reaches_the_user(spark: SparkSession) -> None:
    data = spark.range(1).select(f.array(f.raise_error(f.lit("the till is on fire")).cast("int")))
    with pytest.raises(Exception, match="the till is on fire"):
        basketry.spark.itemsets(data)


def test_executors_must_have_the_same_version(long: DataFrame, monkeypatch) -> None:
    monkeypatch.setattr(_passes, "__version__", "99.0")
    with pytest.raises(basketry.Error, match=r"executor lacks basketry\[spark\] 99.0 \(it has"):
        basketry.spark.itemsets(long, **LONG)


def test_jobs_are_in_the_callers_group_and_an_interrupt_cancels_them(spark: SparkSession) -> None:
    context, driver = spark.sparkContext, os.getpid()

    def interrupt_and_wait(batches):
        os.kill(driver, signal.SIGINT)
        time.sleep(100)
        yield from batches

    data = spark.range(1, numPartitions=1).select(f.array("id").alias("basket"))
    # Spark's own handler would cancel every job, and hide whether we cancel ours.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    context.setJobGroup("mine", "")
    try:
        with pytest.raises(KeyboardInterrupt):
            basketry.spark.itemsets(data.mapInArrow(interrupt_and_wait, data.schema))
    finally:
        signal.signal(signal.SIGINT, before)
        context._jsc.clearJobGroup()
    context._jsc.sc().listenerBus().waitUntilEmpty()
    [job] = context.statusTracker().getJobIdsForGroup("mine")
    # Spark cancels in the background. Left alone, the job would outlast this wait.
    for _ in range(300):
        if (status := context.statusTracker().getJobInfo(job).status) != "RUNNING":
            break
        time.sleep(0.1)
    assert status == "FAILED"


def test_the_package_does_not_import_spark() -> None:
    code = "import basketry, sys; assert 'pyspark' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)
