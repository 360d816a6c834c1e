"""Does what the words of a command ask through the package, and prints the seconds that it took."""

import sys
import time
from pathlib import Path

import basketry

SWITCHES = {"--fuzzy", "--negative", "--non-redundant"}

command, *words = sys.argv[1:]
paths: list[str] = []
keywords: dict[str, object] = {}
rest = iter(words)
for word in rest:
    if not word.startswith("-"):
        paths.append(word)
        continue
    value = True if word in SWITCHES else next(rest)
    is_whole = isinstance(value, str) and value.isdigit()
    keywords[word.lstrip("-").replace("-", "_")] = int(value) if is_whole else value
output = str(keywords.pop("o"))
for bound in keywords.keys() & {"min", "max"}:
    measure, _, least = str(keywords[bound]).partition("=")
    keywords[bound] = {measure: float(least)}

start = time.perf_counter()
if command == "recommend":
    results = basketry.read_rules(paths[0]).recommend(Path(paths[1]), **keywords)
else:
    results = getattr(basketry, command)(paths[0], **keywords)
results.write(output)
print(time.perf_counter() - start)
