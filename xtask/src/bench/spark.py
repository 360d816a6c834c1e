"""Races basketry.spark against MLlib's FPGrowth in one session, and prints a row for each file.

    python spark.py [--threads N] [--support SHARE] [--alone] FILE.dat...

Each entrant goes from the same cached frame of integer arrays to itemsets on the driver, after a
warm-up on a small frame. Its time is the least of its rounds. The itemsets must be equal.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from threading import Timer

from pyspark.ml.fpm import FPGrowth
from pyspark.sql import DataFrame, SparkSession, functions

import basketry.spark

ROUNDS = 3
# An entrant is run again until it has had this many seconds.
ENOUGH_SECONDS = 30
WARM_UP_ROWS = 20_000
# With fewer partitions, most of MLlib's time goes to Spark's estimates of the size of its trees.
PARTITIONS = 1000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("files", nargs="+", type=Path)
parser.add_argument("--threads", type=int, default=2)
parser.add_argument("--support", type=float, default=0.001)
parser.add_argument("--driver-memory", default="12g")
parser.add_argument("--partitions", type=int, default=PARTITIONS, help="MLlib's numPartitions")
parser.add_argument("--alone", action="store_true", help="leave MLlib out")
parser.add_argument("--patience", type=float, default=86_400, help="seconds until MLlib is stopped")
options = parser.parse_args()

os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
spark = (
    SparkSession.builder.master(f"local[{options.threads}]")
    .config("spark.driver.memory", options.driver_memory)
    .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
    # So that even a small file has a partition for each core.
    .config("spark.sql.files.openCostInBytes", "1")
    .config("spark.ui.enabled", "false")
    .config("spark.ui.showConsoleProgress", "false")
    .config("spark.log.level", "ERROR")
    .getOrCreate()
)


def ours(baskets: DataFrame) -> DataFrame:
    return basketry.spark.itemsets(baskets, min_support=options.support).select("items", "count")


def mllib(baskets: DataFrame) -> DataFrame:
    miner = FPGrowth(
        itemsCol="basket", minSupport=options.support, numPartitions=options.partitions
    )
    return miner.fit(baskets).freqItemsets


def shuffled_bytes() -> int:
    """What all stages have written so far, by the status store that the UI would show."""
    context = spark.sparkContext._jsc.sc()
    context.listenerBus().waitUntilEmpty()
    return context.statusStore().executorSummary("driver").totalShuffleWrite()


def race(entrant: Callable[[DataFrame], DataFrame], baskets: DataFrame):
    """The itemsets with their counts, the seconds, and the megabytes that one run shuffles."""
    times: list[float] = []
    while len(times) < ROUNDS and sum(times) < ENOUGH_SECONDS:
        before, start = shuffled_bytes(), time.perf_counter()
        table = entrant(baskets).toArrow()
        times.append(time.perf_counter() - start)
    found = zip(*(column.to_pylist() for column in table.columns), strict=True)
    itemsets = sorted((sorted(items), count) for items, count in found)
    return itemsets, min(times), (shuffled_bytes() - before) / 1e6


def patiently(baskets: DataFrame):
    """MLlib's race, or None if it had to be stopped."""
    timer = Timer(options.patience, spark.sparkContext.cancelAllJobs)
    timer.start()
    try:
        return race(mllib, baskets)
    except Exception:
        if timer.finished.wait(1):
            return None
        raise
    finally:
        timer.cancel()


print(f"### Spark {spark.version}, local[{options.threads}], support {options.support}\n")
print("| Workload | Results | basketry, s | MLlib, s | Ratio | Shuffled, MB | By MLlib, MB |")
print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |", flush=True)
for path in options.files:
    items = functions.split(functions.trim("value"), " ").cast("array<int>")
    baskets = spark.read.text(str(path)).select(items.alias("basket")).cache()
    rows = baskets.count()
    if path == options.files[0]:
        for entrant in [ours] if options.alone else [ours, mllib]:
            entrant(baskets.sample(min(1.0, WARM_UP_ROWS / rows), seed=1)).toArrow()
    itemsets, seconds, megabytes = race(ours, baskets)
    if options.alone or (finished := patiently(baskets)) is None:
        least = "-" if options.alone else f"over {options.patience:.0f}"
        print(
            f"| {path.stem} | {len(itemsets)} | {seconds:.2f} | {least} | - | {megabytes:.1f} | - |"
        )
        continue
    theirs, their_seconds, their_megabytes = finished
    if itemsets != theirs:
        sys.exit(f"RESULTS DIFFER on {path}: {len(itemsets)} itemsets, and MLlib's {len(theirs)}")
    print(
        f"| {path.stem} | {len(itemsets)} | {seconds:.2f} | {their_seconds:.2f} "
        f"| {their_seconds / seconds:.1f} | {megabytes:.1f} | {their_megabytes:.1f} |",
        flush=True,
    )
    baskets.unpersist(blocking=True)
