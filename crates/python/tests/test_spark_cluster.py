"""Spark with two executor processes, one of which dies in the middle of a run."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from pyspark.sql import SparkSession
from pyspark.sql import functions as f
from spark_support import assert_equal, frame, kept, sales, session

import basketry
import basketry.spark
from basketry.spark import _passes


@pytest.fixture(scope="module")
def spark():
    settings = {
        "spark.executor.memory": "512m",
        "spark.cores.max": "2",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
        "spark.shuffle.io.maxRetries": "0",
        "spark.locality.wait": "0",
        "spark.sql.adaptive.enabled": "false",
    }
    with session("local-cluster[2,1,512]", settings) as spark:
        yield spark


def kill_an_executor_in(task: str, marker: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """The first such task kills the executor that runs it, once it has read a row."""
    remote = _passes._remote

    def about(process: int, field: str) -> str:
        command = ["ps", "-ww", "-o", f"{field}=", "-p", str(process)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def deadly(rows):
        for row in rows:
            try:
                marker.touch(exist_ok=False)
            except FileExistsError:
                yield row
                continue
            # A Python worker is the child of a daemon, which the executor has started.
            executor = int(about(os.getppid(), "ppid"))
            assert "CoarseGrainedExecutorBackend" in about(executor, "command")
            os.kill(executor, signal.SIGKILL)
            os._exit(1)

    def sabotaged(name: str, *arguments):
        run = remote(name, *arguments)
        return (lambda rows: run(deadly(rows))) if name == task else run

    monkeypatch.setattr(_passes, "_remote", sabotaged)


def lost_executors(spark: SparkSession) -> int:
    context = spark.sparkContext._jsc.sc()
    context.listenerBus().waitUntilEmpty()
    store = context.statusStore()
    return store.executorList(False).size() - store.executorList(True).size()


def test_a_lost_executor_changes_no_result(spark: SparkSession, tmp_path: Path, monkeypatch):
    table = sales(3000)
    keywords = {"id": "order", "item": "the.item", "when": "periods", "min_support": "10%"}
    expected = basketry.rules(table, **keywords, min_confidence=0.3)
    assert len(expected) > 20
    assert spark.sparkContext.defaultParallelism == 2
    before = lost_executors(spark)
    kill_an_executor_in("mine", tmp_path / "killed", monkeypatch)
    found = basketry.spark.rules(frame(spark, table), **keywords, min_confidence=0.3)
    assert lost_executors(spark) == before + 1
    assert_equal(found, expected)
    assert kept(spark) == 0


def test_an_input_that_changes_when_it_is_computed_again_is_refused(
    spark: SparkSession, monkeypatch
) -> None:
    survey = _passes.Passes.survey

    def survey_and_lose_the_blocks(passes: _passes.Passes, view: bytes) -> bytes:
        census = survey(passes, view)
        passes._blocks.unpersist(blocking=True)
        return census

    monkeypatch.setattr(_passes.Passes, "survey", survey_and_lose_the_blocks)
    fickle = f.expr("array(pmod(hash(reflect('java.util.UUID', 'randomUUID')), 5))")
    with pytest.raises(basketry.InputError, match="gave other rows"):
        basketry.spark.itemsets(spark.range(500, numPartitions=1).select(fickle), min_count=1)
