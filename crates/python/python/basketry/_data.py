"""Sorts the user's data into the four kinds that the native module reads.

A library is looked at only if the user has imported it, so none of them is needed.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, Literal, TypeAlias

Prepared: TypeAlias = tuple[Literal["files", "frame", "baskets", "matrix"], object]


def prepare(data: Any) -> Prepared:
    """Tell what kind of data this is, and put it in that kind's form."""
    if isinstance(data, (str, os.PathLike)):
        return "files", [data]
    if isinstance(data, (list, tuple)) and data and all(map(_is_path, data)):
        return "files", list(data)
    if _is(data, "pandas", "DataFrame"):
        return _pandas(data)
    if _is(data, "pandas", "Series") or _is(data, "polars", "Series"):
        return "baskets", data.to_list()
    if _is(data, "pyarrow", "Array") or _is(data, "pyarrow", "ChunkedArray"):
        return "baskets", data.to_pylist()
    if _is(data, "polars", "LazyFrame"):
        return "frame", data.collect()
    if _is_sparse(data) or (_is(data, "numpy", "ndarray") and data.dtype.kind in "biuf"):
        _check_one_hot(data)
        return ones(data)
    if hasattr(data, "__arrow_c_stream__"):
        return "frame", data
    if isinstance(data, Mapping):
        raise TypeError(
            "a mapping could hold columns or baskets: give a data frame of it, or its values()"
        )
    if not isinstance(data, Iterable) or isinstance(data, (bytes, bytearray)):
        raise TypeError(
            "data is a path, a list of baskets, a data frame or a one-hot matrix, "
            f"and not {type(data).__name__}"
        )
    return "baskets", data


def ones(matrix: Any, labels: Sequence[object] | None = None) -> Prepared:
    """Take a dense or sparse matrix in which all but 0 and NaN is a yes.

    Without labels, the items are the numbers of the columns.
    """
    import numpy as np

    height, width = matrix.shape
    if _is_sparse(matrix):
        cells = matrix.tocoo()
        is_yes = _is_yes(cells.data)
        rows, columns = cells.row[is_yes], cells.col[is_yes]
    else:
        # A scan in the order of memory is many times faster than one by rows and columns.
        is_yes = _is_yes(np.asarray(matrix))
        if is_yes.flags.f_contiguous:
            columns, rows = np.divmod(np.flatnonzero(is_yes.T), max(height, 1))
        else:
            rows, columns = np.divmod(np.flatnonzero(is_yes), max(width, 1))
    labels = range(width) if labels is None else labels
    has_text = not all(isinstance(label, Integral) for label in labels)
    names = [str(label) for label in labels]
    return "matrix", (height, names, has_text, rows.astype(np.uint32), columns.astype(np.uint32))


def _pandas(frame: Any) -> Prepared:
    pandas = sys.modules["pandas"]
    kinds = frame.dtypes.tolist()
    if kinds and all(
        isinstance(kind, pandas.SparseDtype) and kind.fill_value == 0 for kind in kinds
    ):
        matrix = frame.sparse.to_coo()
        _check_one_hot(matrix)
        return ones(matrix, frame.columns.tolist())
    # Under the labels 0 and 1, a row of 0 and 1 would pass for the header again.
    is_unlabelled = isinstance(frame.columns, pandas.RangeIndex)
    if is_unlabelled and kinds and frame.isin([0, 1]).all(axis=None):
        return ones(frame.to_numpy(dtype=bool), frame.columns.tolist())

    try:
        import pyarrow
    except ImportError as error:
        raise ImportError("reading a pandas frame needs pyarrow: pip install pyarrow") from error
    named_levels = [name for name in frame.index.names if name is not None and name not in frame]
    if named_levels:
        frame = frame.reset_index(level=named_levels)
    arrays = []
    for _, column in frame.items():
        if isinstance(column.dtype, pandas.SparseDtype):
            column = column.sparse.to_dense()
        try:
            arrays.append(pyarrow.array(column, from_pandas=True))
        except (pyarrow.ArrowException, TypeError, OverflowError):
            # Spreadsheets give columns of mixed numbers and text.
            arrays.append(pyarrow.array(column.astype("string"), from_pandas=True))
    return "frame", pyarrow.Table.from_arrays(arrays, [str(label) for label in frame.columns])


def _check_one_hot(matrix: Any) -> None:
    if matrix.ndim != 2:
        raise ValueError(f"a one-hot matrix has two dimensions, and this has {matrix.ndim}")
    values = matrix.tocoo().data if _is_sparse(matrix) else matrix
    if values.dtype.kind != "b" and (_is_yes(values) & (values != 1)).any():
        raise ValueError(
            "a one-hot matrix holds only 0 and 1: if these are quantities give `matrix > 0`, "
            "and if they are items give `matrix.tolist()`"
        )


def _is_yes(values: Any) -> Any:
    if values.dtype.kind == "b":
        return values
    return (values != 0) & (values == values) if values.dtype.kind in "fO" else values != 0


def _is_path(value: object) -> bool:
    """Whether an element of a list is surely a file, and not a basket that was left unsplit."""
    return isinstance(value, os.PathLike) or (isinstance(value, str) and os.path.isfile(value))


def _is_sparse(data: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(data))


def _is(data: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(data, getattr(sys.modules[module], name))
