"""How jobs run: threads, Ctrl-C, progress, forks, and what is imported."""

import io
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import pytest

import basketry

BASKETS = [["jam", "tea"], ["jam", "tea"], ["tea"]]


class Terminal(io.StringIO):
    """Says when it has been drawn on."""

    def __init__(self) -> None:
        super().__init__()
        self.drawn = Event()

    def isatty(self) -> bool:
        return True

    def write(self, text: str) -> int:
        self.drawn.set()
        return super().write(text)


@pytest.fixture
def heeding_ctrl_c():
    """A shell starts its background jobs with SIGINT ignored, and Python leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def count_for_ever() -> None:
    random = Random(1)
    baskets = [random.sample(range(200), 150) for _ in range(2000)]
    basketry.count("itemsets", baskets, min_count=20, threads=1)


def in_new_process(code: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)


@pytest.mark.usefixtures("heeding_ctrl_c")
def test_ctrl_c_from_another_thread_stops_a_run_that_shows_progress(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)

    def interrupt() -> None:
        terminal.drawn.wait(60)
        signal.raise_signal(signal.SIGINT)

    with ThreadPoolExecutor() as threads, pytest.raises(KeyboardInterrupt):
        threads.submit(interrupt)
        count_for_ever()
    assert terminal.getvalue().startswith("\rbasketry")
    assert terminal.getvalue().endswith(" \r")
    assert len(basketry.itemsets(BASKETS, min_count=1)) == 3


def test_an_explosion_is_an_exception_and_can_be_counted() -> None:
    with pytest.raises(basketry.LimitError, match="more than 10,000,000 itemsets"):
        basketry.itemsets([range(80)], min_count=1)
    assert basketry.count("itemsets", [range(80)], min_count=1) == 2**80 - 1
    assert basketry.count("rules", BASKETS, min_count=1) == 2


def test_threads_can_mine_at_once() -> None:
    def mine(size: int) -> int:
        return (
            basketry.itemsets([range(size)], min_count=1, threads=size % 3 + 1).to_arrow().num_rows
        )

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(mine, range(1, 16))) == [2**size - 1 for size in range(1, 16)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_a_forked_child_can_mine() -> None:
    code = f"""
import basketry, os, signal
mine = lambda: len(basketry.itemsets({BASKETS}, min_count=1).to_dict()["items"])
mine()
if os.fork() == 0:
    signal.alarm(60)
    os._exit(mine())
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert in_new_process(code).stdout == "3\n"


def test_a_plain_run_is_silent_and_imports_no_other_library() -> None:
    code = f"""
import basketry, sys
rules = basketry.rules({BASKETS})
repr(rules), rules._repr_html_(), rules.recommend(["jam"]).to_dict()
print(*sorted({{"numpy", "pandas", "polars", "pyarrow", "scipy"}} & set(sys.modules)))
"""
    run = in_new_process(code)
    assert (run.stdout, run.stderr) == ("\n", "")


def test_verbose_traces_one_run(capfd: pytest.CaptureFixture[str]) -> None:
    basketry.rules(BASKETS)
    basketry.rules(BASKETS, verbose=True)
    assert "read: close" in capfd.readouterr().err
    basketry.rules(BASKETS)
    assert capfd.readouterr().err == ""
