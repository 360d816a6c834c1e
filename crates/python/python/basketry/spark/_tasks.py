"""What runs on executors: each function takes a partition, and hands its bytes to the engine.

Spark computes lost blocks again from the input, which may by then give other rows. So each block
has a checksum, and every pass shows that it saw the same sum of them.
"""

import os
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import accumulate
from struct import pack as pack_numbers
from tempfile import gettempdir
from typing import Any, NamedTuple

import pyarrow
from pyspark import Broadcast, TaskContext

from .._errors import InputError
from .._native import Executor

_CHECKSUMS = 1 << 63


class Partial(NamedTuple):
    """A survey or counts, with the checksum and the bytes of the blocks that it was made from."""

    value: bytes
    checksum: int
    size: int


class Head(NamedTuple):
    """What comes before the pages that a task has mined."""

    itemsets: int
    pages: int
    digest: bytes


class Piece(NamedTuple):
    """Some of those pages, with what their `Head` says."""

    itemsets: int
    all_pages: int
    digest: bytes
    pages: list[bytes]


class _Blocks:
    """The blocks of a partition, and their sums once they have been read."""

    def __init__(self, rows: Iterable[tuple[int, bytes]]) -> None:
        self._rows = rows
        self.checksum = self.size = 0

    def __iter__(self) -> Iterator[bytes]:
        for checksum, block in self._rows:
            self.checksum += checksum
            self.size += len(block)
            yield bytes(block)


def pack(
    names: list[str], keywords: dict[str, object], size: int, batches: Iterable[Any]
) -> Iterator[Any]:
    """Turn Arrow batches into a block for about every `size` bytes of them."""
    for run in _runs(batches, size, len(names)):
        table = pyarrow.Table.from_batches(run).select(range(len(names))).rename_columns(names)
        if packed := _executor().pack(table, keywords):
            checksum, block = packed
            # `pyarrow.array` would import pandas, which takes longer than all the rest.
            parts = pack_numbers("=q", checksum % _CHECKSUMS), pack_numbers("=2i", 0, len(block))
            number, offsets, content = map(pyarrow.py_buffer, (*parts, block))
            columns = [
                pyarrow.Array.from_buffers(pyarrow.int64(), 1, [None, number]),
                pyarrow.Array.from_buffers(pyarrow.binary(), 1, [None, offsets, content]),
            ]
            yield pyarrow.RecordBatch.from_arrays(columns, ["checksum", "block"])


def _runs(batches: Iterable[Any], size: int, width: int) -> Iterator[list[Any]]:
    """Gather batches. Where a key follows their `width` columns, rows of one key stay together."""
    run: list[Any] = []
    held = 0
    for batch in filter(len, batches):
        if run and held >= size:
            shared = 0
            if batch.num_columns > width:
                keys, last = batch[width], run[-1][width][-1]
                while shared < len(keys) and keys[shared] == last:
                    shared += 1
            if shared < len(batch):
                yield [*run, batch.slice(0, shared)]
                run, held, batch = [], 0, batch.slice(shared)
        run.append(batch)
        held += batch.nbytes
    if run:
        yield run


def survey(view: bytes, rows: Iterable[tuple[int, bytes]]) -> Iterator[Partial]:
    """Take the census of some blocks."""
    blocks = _Blocks(rows)
    yield Partial(_executor().survey(view, iter(blocks)), blocks.checksum, blocks.size)


def count(plan: Broadcast[bytes], rows: Iterable[tuple[int, bytes]]) -> Iterator[Partial]:
    """Count subsets in some blocks."""
    blocks = _Blocks(rows)
    yield Partial(_executor().count(plan.value, iter(blocks)), blocks.checksum, blocks.size)


def keyed(task: int, partials: Iterable[Partial]) -> Iterator[tuple[int, Partial]]:
    """Give partial sums a key to be shuffled by."""
    return ((task, partial) for partial in partials)


def add_up(adder: str, partials: Iterable[Partial]) -> Iterator[Partial]:
    """Add partial sums with the method of the engine that is named."""
    checksum = size = 0

    def values() -> Iterator[bytes]:
        nonlocal checksum, size
        for partial in partials:
            checksum, size = checksum + partial.checksum, size + partial.size
            yield partial.value

    value = getattr(_executor(), adder)(values())
    yield Partial(value, checksum, size)


def project(
    plan: Broadcast[bytes], tasks: int, rows: Iterable[tuple[int, bytes]]
) -> Iterator[tuple[int, bytes | int]]:
    """Make the parcels of some blocks, by group, and tell each of the next `tasks` the checksum."""
    blocks, executor = _Blocks(rows), _executor()
    for block in blocks:
        yield from executor.project(plan.value, block)
    for task in range(tasks):
        yield task, blocks.checksum


def mine(
    plan: Broadcast[bytes], checksum: int, rows: Iterable[tuple[int, bytes | int]]
) -> Iterator[Head | bytes]:
    """Mine the groups whose parcels these are."""

    def parcels() -> Iterator[bytes]:
        seen = 0
        for _, value in rows:
            if isinstance(value, int):
                seen += value
            else:
                yield value
        check_unchanged(seen, checksum)

    folders = os.environ.get("SPARK_LOCAL_DIRS", gettempdir()).split(",")
    itemsets, pages = _executor().mine(plan.value, parcels(), folders[os.getpid() % len(folders)])
    digest = blake2b()
    for page in pages:
        digest.update(page)
    yield Head(itemsets, len(pages), digest.digest())
    yield from pages


def fetch(start: int, size: int, least: int, rows: Iterable[Any]) -> Iterator[Piece]:
    """Take the pages from `start` on that fit in `size` bytes, and at least `least` of them."""
    head, *pages = rows
    fitting = sum(total <= size for total in accumulate(map(len, pages[start:])))
    yield Piece(head.itemsets, head.pages, head.digest, pages[start : start + max(fitting, least)])


def check_unchanged(checksum: int, first: int) -> None:
    """Refuse to go on from other transactions than the first pass saw."""
    if (checksum - first) % _CHECKSUMS:
        raise InputError(
            "the data frame gave other rows when Spark computed a lost part of it again: "
            "save it or checkpoint it first"
        )


def _executor() -> Executor:
    task = TaskContext.get()
    return Executor(task.cpus() if task else 1)
