"""The bounds that Spark's own settings put on a run."""

from typing import Any

from pyspark.sql import SparkSession

_LARGEST_FETCH = 64 << 20


def slots(session: SparkSession) -> int:
    """The tasks that can run at once."""
    return _tasks_on(session.sparkContext.defaultParallelism, session)


def task_memory(session: SparkSession) -> int:
    """What Spark lets a Python worker hold before it spills, within any hard limit on workers."""
    memory = _bytes(session, _get(session, "spark.python.worker.memory", "512m"))
    given = _get(session, "spark.executor.pyspark.memory", "0")
    if limit := _bytes(session, f"{given}m" if given.isdecimal() else given):
        tasks = _tasks_on(int(_get(session, "spark.executor.cores", "1")), session)
        # That limit is on address space, of which the libraries take much.
        return min(memory, limit // tasks // 4)
    return memory


def fetch_bytes(session: SparkSession) -> int:
    """What one job may send to the driver."""
    limit = _get(session, "spark.driver.maxResultSize", "1g")
    return min(_bytes(session, limit) // 2 or _LARGEST_FETCH, _LARGEST_FETCH)


def piece_bytes(session: SparkSession) -> int:
    """The Arrow data that one task may carry. As Spark's rows, it is several times larger."""
    return (int(_get(session, "spark.rpc.message.maxSize", "128")) << 20) // 8


def local_relation_bytes(session: SparkSession) -> int:
    """The size below which Spark puts a table in the plan, and ignores its batches."""
    return _bytes(
        session, str(session.conf.get("spark.sql.execution.arrow.localRelationThreshold"))
    )


def _tasks_on(cores: int, session: SparkSession) -> int:
    return max(1, int(cores / float(_get(session, "spark.task.cpus", "1"))))


def _get(session: SparkSession, name: str, default: str) -> str:
    return str(session.conf.get(name, default))


def _bytes(session: SparkSession, size: str) -> int:
    jvm: Any = session._jvm
    return int(getattr(jvm, "org.apache.spark.network.util.JavaUtils").byteStringAsBytes(size))
