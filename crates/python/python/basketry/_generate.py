"""Synthetic transactions, with times and planted seasons if asked."""

import csv
import os
from functools import cached_property
from typing import Any, Unpack

from . import _native
from ._keywords import GenerateKeywords, Path, check, listing
from ._table import Table


class Generated(Table):
    """A row for each item sold: `transaction`, `time` if any, `item`, and `quantity` if any.

    It can be mined as it is. The rows are drawn when they are first needed, and `write` never
    holds them all.
    """

    def __init__(self, name: str, synthetic: _native.Synthetic) -> None:
        self._name = name
        self._synthetic = synthetic

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<basketry.Generated {self._name}>"

    @property
    def truth(self) -> list[dict[str, Any]]:
        """What was planted: the `kind`, `items`, `first`, `last` and `share` of each pattern.

        `first` and `last` are text: ISO dates, hours, or days of the week.
        """
        planted: list[dict[str, Any]] = list(csv.DictReader(self._synthetic.truth().splitlines()))
        for pattern in planted:
            names = pattern["items"].strip("{}").split(", ")
            pattern["items"] = [int(name) if name.isdigit() else name for name in names]
            pattern["share"] = float(pattern["share"])
        return planted

    def write(self, path: Path, format: str | None = None) -> None:
        """Save the transactions as `"csv"` or `"fimi"`; `.csv` or `.dat` picks the format."""
        self._synthetic.write(path, format or os.path.splitext(path)[1].removeprefix("."))

    @cached_property
    def _rows(self) -> _native.Batches:
        return self._synthetic.batches()

    def _batches(self) -> _native.Batches:
        return self._rows


@listing(GenerateKeywords)
def generate(name: str, **keywords: Unpack[GenerateKeywords]) -> Generated:
    """Make synthetic transactions. The same seed gives the same ones.

    Args:
        name: The mean basket size, the mean pattern size and the number of transactions, as in
            `"T10.I4.D100K"`; or `"shop"`, for a corner shop's year.
        **keywords: The flags of `basketry generate`, such as `seed`, `items`, `names`,
            `quantities`, `timed`, and the number of `seasons`, `lifespans` or `hours` to plant.
    """
    check("generate", keywords, GenerateKeywords)
    return Generated(name, _native.Synthetic(name, dict(keywords)))
