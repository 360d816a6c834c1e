"""The line on standard error that shows how far a long run has come."""

import sys

_BAR_WIDTH = 30


class Meter:
    """Draws on a terminal or in a notebook, and nowhere else. The native module drives it."""

    def __init__(self) -> None:
        stream = sys.stderr
        is_notebook = type(stream).__module__.startswith(("ipykernel.", "marimo."))
        self._stream = stream if stream and (is_notebook or stream.isatty()) else None
        self._line = ""

    def show(self, share: float, seconds: int) -> None:
        """Show the finished share of the current stage, which is 0 where it is not known."""
        bar = "#" * int(share * _BAR_WIDTH)
        done = f" [{bar:<{_BAR_WIDTH}}] {int(share * 100)}%" if share else ""
        self._draw(f"basketry{done} {seconds} s")

    def clear(self) -> None:
        """Leave no trace."""
        self._draw("")

    def _draw(self, line: str) -> None:
        if self._stream and line != self._line:
            self._stream.write("\r" + line.ljust(len(self._line)) + ("" if line else "\r"))
            self._stream.flush()
            self._line = line
