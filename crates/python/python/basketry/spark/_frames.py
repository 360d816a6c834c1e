"""Spark frames: the columns of the user's that the reader needs, and the frame of the results."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import and_
from typing import Any

from pyspark.sql import Column, DataFrame, SparkSession, functions, types
from pyspark.sql.pandas.types import from_arrow_schema

from .._errors import UsageError
from .._keywords import InputKeywords, RunKeywords
from .._results import Results
from . import _settings

# The key of the summary in a column's metadata.
SUMMARY = "basketry"
_COLUMNS = ("id", "item", "time", "quantity")
_FORMATS = ("time_format", "time_zone", "decimal")
_MOMENTS = (types.DateType, types.TimestampType, types.TimestampNTZType)
# What the reader trims from an id.
_BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001))))


def divide(keywords: Mapping[str, object]) -> tuple[dict[str, Any], dict[str, object]]:
    """Part the keywords that say how to read from the others. Those for files are refused."""
    of_input = InputKeywords.__annotations__.keys() - RunKeywords.__annotations__.keys()
    reading = {
        name: value
        for name, value in keywords.items()
        if name in of_input and value is not None and value is not False
    }
    for name in reading:
        if name not in _COLUMNS + _FORMATS:
            raise UsageError(
                f"{name} does not work on Spark: shape the frame there, and name its columns "
                "with id, item, time and quantity"
            )
    return reading, {name: value for name, value in keywords.items() if name not in of_input}


class Source:
    """The user's frame, and how the local reader is to read pieces of it."""

    def __init__(self, data: DataFrame, keywords: Mapping[str, Any], needs_time: bool) -> None:
        self._data = data
        self._fields = data.schema.fields
        self._roles = {role: self._places(role, keywords.get(role, ())) for role in _COLUMNS}
        self._complete_roles(needs_time)
        self._used = sorted({place for places in self._roles.values() for place in places})
        self.session = data.sparkSession
        self.names = [self._name(place) for place in self._used]
        self.keywords = {name: keywords[name] for name in _FORMATS if name in keywords}
        self.keywords["layout"] = "long"
        described = []
        for role, places in self._roles.items():
            if names := [self._name(place) for place in places]:
                self.keywords[role] = names if role in ("id", "time") else names[0]
                described.append(f"{role} {' + '.join(names)}")
        self.reading = f"Spark frame: {', '.join(described)}"

    def rows(self) -> DataFrame:
        """The columns of `names`. With ids, a last one has their hash, and is sorted."""
        frame = self._data.toDF(*(f"c{place}" for place in range(len(self._fields))))
        columns = [self._value(place).alias(f"c{place}") for place in self._used]
        ids = [self._id(place) for place in self._roles["id"]]
        if not ids:
            return frame.select(columns)
        # The reader would leave these rows out, after they had all gone to one task.
        has_id = reduce(and_, (column.isNotNull() for column in ids))
        keyed = frame.where(has_id).select(*columns, functions.xxhash64(*ids).alias("key"))
        return keyed.repartition("key").sortWithinPartitions("key")

    def _complete_roles(self, needs_time: bool) -> None:
        roles = self._roles
        for role in ("item", "quantity"):
            if len(roles[role]) > 1:
                raise UsageError(f"{role} takes one column")
        arrays = self._of_type(types.ArrayType)
        roles["item"] = roles["item"] or arrays
        if len(roles["item"]) != 1 or not (roles["id"] or roles["item"][0] in arrays):
            raise UsageError(
                "give item for a column of arrays, or id and item for a long frame. "
                f"The columns are {self._listing()}"
            )
        if needs_time and not roles["time"]:
            roles["time"] = self._of_type(*_MOMENTS)
            if len(roles["time"]) != 1:
                raise UsageError(
                    "when needs times, and no one column is a date or a timestamp: give time. "
                    f"The columns are {self._listing()}"
                )

    def _places(self, role: str, given: object) -> list[int]:
        many = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return [self._place(role, name) for name in many]

    def _place(self, role: str, given: object) -> int:
        """A column by its number from 1 or by its name, in any letter case."""
        names, name = [field.name.strip() for field in self._fields], str(given).strip()
        if name.isdecimal() and 1 <= int(name) <= len(names):
            return int(name) - 1
        places = [place for place, own in enumerate(names) if own == name] or [
            place for place, own in enumerate(names) if own.lower() == name.lower()
        ]
        if len(places) != 1:
            how_many = "several columns" if places else "no column"
            raise UsageError(f"{role}={given!r} names {how_many} of {self._listing()}")
        return places[0]

    def _name(self, place: int) -> str:
        """A name that the reader can take for no other column's name or number."""
        name = self._fields[place].name.strip()
        is_unique = sum(field.name.strip() == name for field in self._fields) == 1
        return name if is_unique and name[:1].isalpha() else f"number {place + 1}"

    def _value(self, place: int) -> Column:
        column = functions.col(f"c{place}")
        if place in self._of_type(types.TimestampType) and "time_zone" not in self.keywords:
            # As the clocks of the session's zone show it, which is what `show` does.
            return column.cast(types.TimestampNTZType())
        return column

    def _id(self, place: int) -> Column:
        column = functions.col(f"c{place}")
        if place in self._of_type(types.StringType):
            trimmed = functions.btrim(column, functions.lit(_BLANKS))
            return functions.nullif(trimmed, functions.lit(""))
        return column

    def _of_type(self, *kinds: type) -> list[int]:
        return [place for place, it in enumerate(self._fields) if isinstance(it.dataType, kinds)]

    def _listing(self) -> str:
        return ", ".join(f"{number} {it.name!r}" for number, it in enumerate(self._fields, 1))


def of_results(results: Results, session: SparkSession) -> DataFrame:
    """Hand the results to Spark, in pieces that fit in the message that starts a task."""
    table = results.to_arrow()
    schema = from_arrow_schema(table.schema, prefer_timestamp_ntz=True)
    schema.fields[0].metadata = {SUMMARY: results.summary}
    rows = max(1, len(table) * _settings.piece_bytes(session) // max(table.nbytes, 1))
    if table.nbytes > 2 * _settings.local_relation_bytes(session):
        # Spark makes a partition of each batch.
        pieces = [type(table).from_batches(table.to_batches(max_chunksize=rows))]
    else:
        pieces = [table.slice(start, rows) for start in range(0, max(len(table), 1), rows)]
    frames = (session.createDataFrame(piece, schema) for piece in pieces)
    return reduce(lambda before, frame: before.union(frame), frames)
