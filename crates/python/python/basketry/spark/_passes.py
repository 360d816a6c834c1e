"""The driver's passes over the data, as Spark jobs. The native module asks for them.

The input is read once, into blocks. They and all that is made of them are bytes to Spark, so they
travel as RDDs, which no limit on Arrow batches applies to.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from math import ceil
from typing import Any
from uuid import uuid4

from pyspark import RDD, Broadcast, StorageLevel

from .. import _errors
from .._native import __version__
from . import _settings, _tasks
from ._frames import Source

# The driver adds up this many partial sums at most, and a task that many.
_DRIVER_FAN_IN = 4
_TASK_FAN_IN = 64
# Smaller partitions of blocks are joined, since starting a task would be most of the work.
_PARTITION_BYTES = 64 << 20
_GROUPS_FOR_A_TASK = 8
# A block's parcels can be many times its size.
_BLOCKS_IN_MEMORY = 128
_LARGEST_BLOCK = 16 << 20


class Passes:
    """Runs jobs on one frame. What it leaves in Spark goes when `cleanup` is closed."""

    def __init__(self, source: Source, memory: int | None, cleanup: ExitStack) -> None:
        self._source = source
        self._context = source.session.sparkContext
        self._cleanup = cleanup
        self._fetch_bytes = _settings.fetch_bytes(source.session)
        self._blocks: RDD[Any] | None = None
        self._checksum: int | None = None
        self.reading = source.reading
        self.slots = _settings.slots(source.session)
        self.memory = memory or _settings.task_memory(source.session)
        self.partial_bytes = self._fetch_bytes // _DRIVER_FAN_IN

    def survey(self, view: bytes) -> bytes:
        """Take a census."""
        with self._jobs():
            blocks = self._packed()
            total = self._add_up(blocks.mapPartitions(_remote("survey", view)), "add_surveys")
        wanted = max(self.slots, ceil(total.size / _PARTITION_BYTES))
        if blocks.getNumPartitions() > 2 * wanted:
            self._blocks = blocks.coalesce(wanted)
        return total.value

    def count(self, plan: bytes) -> bytes:
        """Count subsets."""
        with self._jobs() as cleanup:
            counts = self._packed().mapPartitions(_remote("count", self._share(plan, cleanup)))
            return self._add_up(counts, "add_counts").value

    def mine(self, plan: bytes, groups: int, most: int) -> list[bytes] | None:
        """Mine so many groups, and fetch their pages unless the itemsets are more than `most`."""
        tasks = min(groups, self.slots * ceil(groups / self.slots / _GROUPS_FOR_A_TASK))
        with self._jobs() as cleanup:
            shared = self._share(plan, cleanup)
            parcels = self._packed().mapPartitions(_remote("project", shared, tasks))
            parcels = parcels.partitionBy(tasks, int)
            cleanup.callback(parcels.cleanShuffleDependencies)
            found = parcels.mapPartitions(_remote("mine", shared, self._checksum))
            cleanup.callback(found.persist(StorageLevel.MEMORY_AND_DISK).unpersist)
            # Each task's number of itemsets, and as many pages as are harmless before their total.
            fetch = _remote("fetch", 0, self._fetch_bytes // tasks, 0)
            firsts = found.mapPartitions(fetch).collect()
            if sum(first.itemsets for first in firsts) > most:
                return None
            return [page for task in range(tasks) for page in self._rest(found, task, firsts[task])]

    def _rest(self, found: RDD[Any], task: int, piece: _tasks.Piece) -> list[bytes]:
        """All the pages of a task, given its first piece."""
        pages = piece.pages
        while len(pages) < piece.all_pages:
            fetch, digest = _remote("fetch", len(pages), self._fetch_bytes, 1), piece.digest
            [piece] = self._context.runJob(found, fetch, [task])
            # A task that was run again has the same itemsets, but perhaps on other pages.
            pages = pages + piece.pages if piece.digest == digest else []
        return pages

    def _packed(self) -> RDD[Any]:
        if self._blocks is None:
            source, size = self._source, min(self.memory // _BLOCKS_IN_MEMORY, _LARGEST_BLOCK)
            pack = _remote("pack", source.names, source.keywords, size)
            self._blocks = source.rows().mapInArrow(pack, "checksum long, block binary").rdd
            self._cleanup.callback(self._blocks.persist(StorageLevel.MEMORY_AND_DISK).unpersist)
        return self._blocks

    def _add_up(self, partials: RDD[Any], adder: str) -> _tasks.Partial:
        while (tasks := partials.getNumPartitions()) > _DRIVER_FAN_IN:
            keyed = partials.mapPartitionsWithIndex(_remote("keyed"))
            partials = keyed.partitionBy(ceil(tasks / _TASK_FAN_IN), int)
            partials = partials.values().mapPartitions(_remote("add_up", adder))
        [total] = _tasks.add_up(adder, partials.collect())
        if self._checksum is None:
            self._checksum = total.checksum
        _tasks.check_unchanged(total.checksum, self._checksum)
        return total

    def _share(self, plan: bytes, cleanup: ExitStack) -> Broadcast[bytes]:
        shared = self._context.broadcast(plan)
        cleanup.callback(shared.destroy)
        return shared

    @contextmanager
    def _jobs(self) -> Iterator[ExitStack]:
        """Cancel the jobs inside on any exception, and raise an executor's as our own."""
        tag = f"basketry-{uuid4()}"
        with ExitStack() as cleanup:
            self._context.addJobTag(tag)
            cleanup.callback(self._context.removeJobTag, tag)
            try:
                yield cleanup
            except BaseException as error:
                self._context.cancelJobsWithTag(tag)
                if sent := re.search(r"^RuntimeError: basketry (\[.*\])$", str(error), re.M):
                    kind, message = json.loads(sent[1])
                    raise getattr(_errors, kind)(message) from None
                raise


def _remote(name: str, *arguments: object) -> Callable[..., Iterator[Any]]:
    """A function of `_tasks`, wrapped in one that an executor without basketry can still load.

    Spark keeps only the text of an exception, so ours go as JSON in that.
    """
    module, version = _tasks.__name__, __version__

    def run(*inputs: object) -> Iterator[Any]:
        def failure(kind: str, message: str) -> RuntimeError:
            return RuntimeError(f"basketry {json.dumps([kind, message])}")

        try:
            package, tasks = import_module("basketry"), import_module(module)
            problem = package.__version__ != version and f"it has {package.__version__}"
        except ImportError as error:
            problem = str(error)
        if problem:
            raise failure(
                "Error",
                f"an executor lacks basketry[spark] {version} ({problem}): install it in the "
                "executors' Python, by an image or an archived environment. --py-files cannot "
                "carry a native module",
            )
        try:
            yield from getattr(tasks, name)(*arguments, *inputs)
        except package.Error as error:
            raise failure(type(error).__name__, str(error)) from None

    return run
