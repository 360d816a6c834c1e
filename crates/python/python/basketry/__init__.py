"""Association rules, and when they hold.

>>> import basketry
>>> baskets = [["jam", "tea"], ["jam", "tea"], ["tea"]]
>>> basketry.rules(baskets, min_support="50%", min_confidence=0.8).to_dict()["antecedent"]
[['jam']]
"""

from ._errors import Error, InputError, LimitError, UsageError
from ._generate import Generated, generate
from ._mining import count, indirect, itemsets, rules
from ._native import __version__
from ._results import Results, read_rules

__all__ = [
    "Error",
    "Generated",
    "InputError",
    "LimitError",
    "Results",
    "UsageError",
    "__version__",
    "count",
    "generate",
    "indirect",
    "itemsets",
    "read_rules",
    "rules",
]
