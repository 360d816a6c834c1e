"""What every table of ours can become: a frame, an Arrow table or plain lists."""

from abc import ABC, abstractmethod
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    import pandas
    import polars


class Table(ABC):
    """Columns that live in Rust. No library is imported until its form is asked for."""

    @abstractmethod
    def _batches(self) -> _native.Batches: ...

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Export the Arrow C stream, which DuckDB, Polars, pyarrow and others read directly."""
        return self._batches().stream()

    def to_arrow(self) -> Any:
        """Make a `pyarrow.Table`."""
        return import_module("pyarrow").table(self)

    def to_polars(self) -> "polars.DataFrame":
        """Make a Polars frame. This needs no pyarrow."""
        import polars

        return polars.DataFrame(self)

    def to_pandas(self) -> "pandas.DataFrame":
        """Make a pandas frame.

        Lists of items have an `ArrowDtype`. Without pyarrow they are Python lists, which take
        much longer to make.
        """
        import pandas

        if find_spec("pyarrow") is None:
            frame = pandas.DataFrame(self.to_dict())
            for name in frame.columns.intersection(["start", "end"]):
                if frame[name].dtype == object:
                    frame[name] = pandas.to_datetime(frame[name])
            return frame
        is_list = import_module("pyarrow").types.is_list
        converted: pandas.DataFrame = self.to_arrow().to_pandas(
            types_mapper=lambda kind: pandas.ArrowDtype(kind) if is_list(kind) else None,
            date_as_object=False,
        )
        return converted

    def to_dict(self) -> dict[str, list[Any]]:
        """Make a list of plain Python objects for each column. This needs no other library."""
        return self._batches().to_dict()
