"""The keywords of each function, and their types. Each is a flag of the command line.

Their defaults and the checks on them belong to the Rust libraries. `None` asks for the default.
"""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, TypeAlias, TypedDict, TypeVar

Path: TypeAlias = str | os.PathLike[str]
# 0.02 or "2%". A float stands for its shortest decimal.
Share: TypeAlias = float | Decimal | str
# An item, or a column by its name or its number from 1.
Name: TypeAlias = str | int
Names: TypeAlias = Name | Iterable[Name]
Time: TypeAlias = date | int | str
# The corners of a trapezoid. Those of an open side are None.
Corners: TypeAlias = Sequence[float | None]


class RunKeywords(TypedDict, total=False):
    """How a job runs."""

    threads: int | None
    quiet: bool | None
    verbose: bool | None


class InputKeywords(RunKeywords, total=False):
    """How a file or a frame is read."""

    layout: str | None
    id: Names | None
    item: Name | None
    split: str | None
    label: Name | None
    quantity: Name | None
    fuzzy: bool | None
    ignore: Names | None
    numeric: Names | None
    categorical: Names | None
    time: Names | None
    time_format: str | None
    time_zone: str | None
    no_header: bool | None
    delimiter: str | None
    encoding: str | None
    sheet: Name | None
    decimal: str | None


class QueryKeywords(InputKeywords, total=False):
    """What every kind of result takes."""

    min_support: Share | None
    min_count: int | None
    target: str | None
    min_length: int | None
    max_length: int | None
    max_basket_size: int | None
    max_results: int | str | None
    include: Names | None
    exclude: Names | None
    min: Mapping[str, Share] | None
    max: Mapping[str, Share] | None
    terms: int | None
    partition: str | None
    memberships: Mapping[str, Mapping[str, Corners]] | Path | None
    dominant_term: bool | None
    t_norm: str | None
    weights: Mapping[str, float] | Mapping[int, float] | Path | None
    algorithm: str | None
    block_size: int | None
    memory: int | str | None
    measures: str | Iterable[str] | None
    sort: str | None
    top: int | None


class ItemsetKeywords(QueryKeywords, total=False):
    """The keywords of `itemsets`."""

    when: str | None
    granule: str | int | None
    min_span: int | None
    min_surge: Share | None
    active_since: Time | None


class RuleKeywords(ItemsetKeywords, total=False):
    """The keywords of `rules`."""

    min_confidence: Share | None
    antecedent: Names | None
    consequent: Names | None
    antecedent_from: Names | None
    consequent_from: Names | None
    non_redundant: bool | None
    significant: Share | None
    negative: bool | None


class IndirectKeywords(QueryKeywords, total=False):
    """The keywords of `indirect`."""

    max_pair_support: Share | None
    max_pair_lift: Share | None
    min_dependence: Share | None


class MiningKeywords(RuleKeywords, IndirectKeywords, total=False):
    """The keywords of any query."""


class RecommendKeywords(InputKeywords, total=False):
    """The keywords of `Results.recommend`."""

    top: int | None
    by: str | None
    at: Time | None


class GenerateKeywords(RunKeywords, total=False):
    """The keywords of `generate`."""

    seed: int | None
    items: int | None
    patterns: int | None
    correlation: float | None
    corruption: float | None
    quantities: bool | None
    names: bool | None
    timed: bool | None
    start: date | str | None
    days: int | None
    checkouts: int | None
    lifespans: int | None
    seasons: int | None
    hours: int | None


def check(function: str, given: Iterable[str], keywords: type) -> None:
    """Refuse a name that is none of `keywords`, and suggest the nearest."""
    known = keywords.__annotations__
    for name in given:
        if name in known:
            continue
        from difflib import get_close_matches

        problem = f"{function}() got an unexpected keyword argument {name!r}"
        if name in ("output", "format"):
            problem += ". Call write(path) on the result"
        elif nearest := get_close_matches(name, known, n=1):
            problem += f". Did you mean {nearest[0]!r}?"
        raise TypeError(problem)


Function = TypeVar("Function", bound=Callable[..., Any])


def listing(keywords: type) -> Callable[[Function], Function]:
    """Show `keywords` in a function's signature, for `help` and a notebook's completion."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *positional, _ = signature.parameters.values()
        named = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in keywords.__annotations__
        ]
        vars(function)["__signature__"] = signature.replace(parameters=positional + named)
        return function

    return decorate
