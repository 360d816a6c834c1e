"""The results of a query: their display, their files, and recommendations from rules."""

import os
import shutil
from collections.abc import Collection, Mapping
from html import escape
from numbers import Number
from typing import Unpack

from . import _data, _native
from ._errors import UsageError, reword
from ._keywords import Path, RecommendKeywords, check, listing
from ._table import Table

_ROWS_SHOWN = 10
_WIDEST = 1000


class Results(Table):
    """Itemsets, rules, indirect associations or recommendations, stored by column.

    They come from `itemsets`, `rules`, `indirect`, `read_rules` and `Results.recommend`.
    """

    def __init__(self, found: _native.Found, *, is_negative: bool = False) -> None:
        self._found = found
        self._is_negative = is_negative

    def __len__(self) -> int:
        return len(self._found)

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._found.columns

    @property
    def summary(self) -> str:
        """What was found, how the input was read, and every threshold in force."""
        return "\n".join(map(reword, self._found.summary))

    @property
    def legend(self) -> list[str]:
        """What the fuzzy terms in the rows mean: a line for each attribute."""
        return self._found.legend(len(self))

    def write(self, path: Path, format: str | None = None) -> None:
        """Save the rows. The file is replaced whole or not at all, and never if it was an input.

        Args:
            path: The file, whose extension picks the format.
            format: `"csv"`, `"jsonl"`, `"parquet"`, `"html"` for the report, `"bkr"` for
                `read_rules`, `"pmml"`, `"fimi"`, `"table"` or `"count"`.
        """
        format = _native.Found.format_of(path, format)
        if format == "bkr" and self._is_negative:
            raise UsageError(
                "bkr holds rules to recommend by, and negative=True finds what to avoid"
            )
        inputs = filter(os.path.exists, self._found.inputs) if os.path.exists(path) else ()
        if any(os.path.samefile(path, file) for file in inputs):
            raise UsageError(f"writing to {os.fspath(path)!r} would replace the input")
        self._found.write(path, format)

    @listing(RecommendKeywords)
    def recommend(self, baskets: object, **keywords: Unpack[RecommendKeywords]) -> "Results":
        """Find what to offer with a basket, or with each of many.

        Each call indexes the rules, so pass many baskets in one.

        Args:
            baskets: One basket as a flat collection of items, or any data that `rules` takes.
            **keywords: `top`, the most items for each basket; `by`, the measure that ranks
                rules; `at`, a time at which they must hold; and those that say how data is read.

        Returns:
            Rows of `basket` (its number from 1), `items`, `recommendation`, and the best rule
            that offers it.
        """
        check("recommend", keywords, RecommendKeywords)
        if isinstance(baskets, str) and not os.path.exists(baskets):
            raise FileNotFoundError(f"no file is named {baskets!r}; one basket is [{baskets!r}]")
        names = _one_basket(baskets)
        given = _data.prepare(baskets) if names is None else names
        return Results(self._found.recommend(given, names is not None, dict(keywords)))

    def __repr__(self) -> str:
        width = min(shutil.get_terminal_size((120, 0)).columns, _WIDEST)
        return f"{self.summary}\n\n{self._found.table(_ROWS_SHOWN, width)}".rstrip()

    def _repr_html_(self) -> str:
        found, *notes = self.summary.splitlines()
        if len(self) > _ROWS_SHOWN:
            found += f"; the first {_ROWS_SHOWN} are shown"
        columns = self._found.batches(_ROWS_SHOWN).to_dict()
        head = "".join(f"<th>{name}</th>" for name in columns)
        rows = ("".join(map(_cell, row)) for row in zip(*columns.values(), strict=True))
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        notes += self._found.legend(_ROWS_SHOWN)
        # The classes keep a notebook from reading the dollars in two names as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(found)}</b></p>'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
            f"<p><small>{'<br>'.join(map(escape, notes))}</small></p></div>"
        )

    def _batches(self) -> _native.Batches:
        return self._found.batches(len(self))


def read_rules(path: Path) -> Results:
    """Read the rules that `Results.write` or the command line saved as `.bkr`.

    Their items are strings.
    """
    return Results(_native.read_rules(path))


def _one_basket(baskets: object) -> list[object] | None:
    """The items of `baskets` without None and NaN, if it is one flat collection of them."""
    if not isinstance(baskets, Collection) or isinstance(baskets, str | bytes | Mapping):
        return None
    if len(getattr(baskets, "shape", ())) > 1:
        return None
    if not all(item is None or isinstance(item, str | Number) for item in baskets):
        return None
    return [item for item in baskets if item is not None and item == item]


def _cell(value: object) -> str:
    if isinstance(value, list):
        return f'<td style="text-align: left">{escape(", ".join(map(_text, value)))}</td>'
    return f"<td>{escape(_text(value))}</td>"


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.1f}" if abs(value) >= 1000 else f"{value:.4g}"
    return f'"{value}"' if isinstance(value, str) and "," in value else str(value)
