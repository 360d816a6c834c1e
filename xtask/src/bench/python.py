"""Times one entrant, and prints its number of results and its seconds. Imports are not timed."""

import os
import sys
import time
from importlib import import_module
from pathlib import Path

entrant, _, threads, path, least = sys.argv[1:]
os.environ["RAYON_NUM_THREADS"] = threads
package, _, function = entrant.rpartition(".")
modules = {"pyfim": "fim", "mlxtend": "mlxtend.frequent_patterns"}
module = import_module(modules.get(package, package))
mine = getattr(module, function)
for lazy in {"basketry": ["pandas", "pyarrow"], "rusket": ["pandas", "scipy.sparse"]}.get(
    package, []
):
    import_module(lazy)

baskets = [line.split() for line in Path(path).read_text().splitlines()]
count = int(least)
# Peers lose results that sit exactly on a threshold.
support = (count - 0.5) / len(baskets)


def one_hot():
    import numpy as np
    import pandas as pd

    items = sorted({item for basket in baskets for item in basket})
    columns = {item: column for column, item in enumerate(items)}
    cells = np.full((len(baskets), len(items)), False)
    for row, basket in zip(cells, baskets, strict=True):
        row[[columns[item] for item in basket]] = True
    return pd.DataFrame(cells, columns=items, copy=False)


frame = one_hot() if package.endswith("mlxtend") else None

start = time.perf_counter()
if frame is not None:
    results = mine(frame, min_support=support, use_colnames=True)
elif package == "basketry":
    results = mine(baskets, min_count=count, threads=int(threads)).to_pandas()
elif package == "pyfim":
    results = mine(baskets, supp=-count, report="a")
else:
    results = mine(module.from_transactions(baskets), min_support=support)
print(len(results), time.perf_counter() - start, flush=True)
# Freeing millions of objects would only make the suite longer.
os._exit(0)
