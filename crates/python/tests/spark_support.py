"""What the tests on Spark share: sessions, data, and the comparison with the local functions."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory, mkdtemp

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
import pytest
from pyspark.sql import DataFrame, SparkSession

import basketry
import basketry.spark

# Sessions share one JVM, which keeps the home that it started with.
FOLDER = TemporaryDirectory()


@contextmanager
def session(master: str, settings: dict[str, str]) -> Iterator[SparkSession]:
    if not shutil.which("java") and "JAVA_HOME" not in os.environ:
        assert "BASKETRY_REQUIRE_JAVA" not in os.environ, "no Java on PATH"
        pytest.skip("Spark needs Java, and there is none")
    # A local cluster writes in Spark's home.
    home = Path(FOLDER.name, "home")
    if not home.exists():
        home.mkdir()
        for part in ("bin", "jars", "python"):
            (home / part).symlink_to(Path(pyspark.__file__).parent / part)
    common = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.local.dir": FOLDER.name,
        "spark.sql.warehouse.dir": FOLDER.name,
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "America/New_York",
        "spark.executorEnv.PYTHONPATH": str(Path(basketry.__file__).parents[1]),
        # These runs are too short for the optimising compiler to pay.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with SparkSession.builder.master(master).config(map=common | settings).getOrCreate() as it:
            yield it


def sales(orders: int) -> pa.Table:
    """A long table in no order, with a season, returns, repeats, blanks and late rows."""
    random, rows = Random(1), []
    for order in range(orders):
        time = datetime(2024, 1, 1) + timedelta(minutes=random.randrange(60 * 24 * 60))
        items = random.choices("abcdefghijkl", range(12, 0, -1), k=random.randint(1, 6))
        if time.day > 15 and time.month == 1 and random.random() < 0.6:
            items += ["ski", " wax "]
        for item in [*items, *random.choices([None, "", " "], k=order % 2)]:
            id = random.choice([f"n{order}"] * 20 + [f" n{order}\t", None])
            late = timedelta(hours=random.choice([0, 0, 0, 30]))
            quantity = random.choice([1, 1, 1, 2, 3, 3, 0, -1, None])
            rows.append({"Order": id, "the.item": item, "at": time + late, "units": quantity})
    random.shuffle(rows)
    return pa.Table.from_pylist(rows)


def frame(spark: SparkSession, table: pa.Table, files: int = 2) -> DataFrame:
    folder, rows = mkdtemp(dir=FOLDER.name), -(-len(table) // files)
    for file in range(files):
        pq.write_table(table.slice(file * rows, rows), f"{folder}/{file}.parquet")
    return spark.read.parquet(folder)


def assert_equal(found: DataFrame, expected: basketry.Results) -> None:
    """The same columns, the same rows in the same order, and the same thresholds."""
    rows, wanted = found.toArrow().to_pydict(), expected.to_dict()
    assert list(rows) == list(wanted)
    assert rows == wanted
    [thresholds] = [line for line in expected.summary.splitlines() if "Thresholds" in line]
    assert thresholds in basketry.spark.summary(found)


def kept(spark: SparkSession) -> int:
    """The number of RDDs that are persisted."""
    return spark.sparkContext._jsc.getPersistentRDDs().size()
