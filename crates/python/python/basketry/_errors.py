"""The exceptions, and the wording of their messages.

The Rust libraries name a setting by its flag. Here `--min-support 5%` becomes `min_support="5%"`.
"""

import re

from ._keywords import MiningKeywords, Names, RecommendKeywords


class Error(Exception):
    """The base of basketry's own exceptions."""

    __module__ = "basketry"


class UsageError(Error, ValueError):
    """The keywords make no sense, alone or on this data. The message names the one to change."""

    __module__ = "basketry"


class InputError(Error, ValueError):
    """The data cannot be read. The message says where, and what was found there."""

    __module__ = "basketry"


class LimitError(Error):
    """There are more results or more input than allowed. The message says what would fit."""

    __module__ = "basketry"


_TYPES = {**MiningKeywords.__annotations__, **RecommendKeywords.__annotations__, "format": str}
_QUOTED = r'"(?:[^"\\]|\\.)*"'
# The words that follow a flag in a sentence, and are not its value.
_PROSE = (
    "and|applies|are|as|both|can|cannot|contradicts|does|for|gives|has|if|in|is|keeps|leaves|"
    "makes|names|needs|or|reads|so|takes|to|together|was|when|which|with"
)
# One word as a shell takes it. A mark at its end belongs to the sentence.
_WORD = r"(?:'[^']*'|\\'|[\w%=/+]|(?<! )-|-(?=\d)|[.,:](?=[\w']))+"
_COMMANDS = {
    "`basketry rules FILE -o rules.bkr`": 'basketry.rules(data).write("rules.bkr")',
    "`basketry recommend`": "basketry.read_rules",
}


def reword(message: str) -> str:
    """Put keywords for the flags in `message`. Names in quotes or braces are the user's own."""
    switches = [name for name, kind in _TYPES.items() if kind == bool | None]
    flags = "|".join(name.replace("_", "-") for name in _TYPES)
    pattern = (
        rf"{_QUOTED}|\{{[^{{}}]*\}}|(?P<command>`basketry [^`]*`)|(?P<basket>--basket )"
        rf"|(?<![^\s(])--(?:(?P<switch>{'|'.join(switches).replace('_', '-')})(?![\w-])"
        rf"|(?P<flag>{flags})(?![\w-])(?: (?!(?:{_PROSE})(?![\w=-]))(?P<value>{_QUOTED}|{_WORD}))?)"
        r"(?P<another>(?= --\w))?"
    )
    return re.sub(pattern, _replacement, message)


def _replacement(match: re.Match[str]) -> str:
    flag = match["switch"] or match["flag"]
    if not flag:
        return "" if match["basket"] else _COMMANDS.get(match["command"], match[0])
    keyword = flag.replace("-", "_")
    comma = "" if match["another"] is None else ","
    if match["switch"]:
        return f"{keyword}=True{comma}"
    if match["value"]:
        return f"{keyword}={_argument(keyword, match['value'])}{comma}"
    return keyword + comma


def _argument(keyword: str, value: str) -> str:
    """A flag's value as it would be typed in Python."""
    if value.startswith('"'):
        return value
    if keyword in ("min", "max") and "=" in value:
        measure, bound = value.split("=", 1)
        return f'{{"{measure}": {_literal(bound)}}}'
    word = re.sub(r"'([^']*)'|\\(')", r"\1\2", value)
    if _TYPES[keyword] == Names | None and "," in word:
        return f"[{', '.join(map(_literal, word.split(',')))}]"
    return _literal(word)


def _literal(word: str) -> str:
    if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?(e-?\d+)?", word):
        return word
    return '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'
