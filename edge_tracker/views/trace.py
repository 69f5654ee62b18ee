"""A scrolling graph of openness, in a terminal's Braille dots."""

from collections import deque
from collections.abc import Iterable
from itertools import groupby

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from edge_tracker.views import palette

SPAN_S = 15
BRAILLE = 0x2800
DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # each dot's bit, by column and then from the top
ACROSS, DOWN = len(DOTS), len(DOTS[0])
AXIS = len("0.00 ┤")
LIMIT, BLIND = "╌", "░"
STYLES = {LIMIT: palette.AMBER, BLIND: palette.GREY}
JOINED_S = 0.5  # samples further apart than this are not joined by a line


class Trace:
    """Each column of dots runs from its lowest sample to its highest, so that no blink falls between two."""

    def __init__(self) -> None:
        self.threshold = 0.0
        self._samples: deque[tuple[float, float | None]] = deque()

    def extend(self, samples: Iterable[tuple[float, float | None]]) -> None:
        """Take more (t, openness), where None means that no eye was seen."""
        self._samples.extend(samples)
        while self._samples and self._samples[0][0] < self._samples[-1][0] - SPAN_S:
            self._samples.popleft()

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, rows = max(options.max_width - AXIS, 1), max((options.height or options.max_height) - 1, 1)
        dots, blind = self._dots(width, rows)
        labels = {self._level(value, rows) // DOWN: value for value in (0, 1, self.threshold)}
        limit = self._level(self.threshold, rows) // DOWN
        for row in range(rows):
            line = Text(f"{labels[row]:.2f} ┤" if row in labels else "│".rjust(AXIS), no_wrap=True)
            empty, colour = LIMIT if row == limit else " ", palette.RED if row > limit else palette.BLUE
            cells = (
                chr(BRAILLE + dots[row, column]) if (row, column) in dots else BLIND if column in blind else empty
                for column in range(width)
            )
            for style, run in groupby(cells, STYLES.get):
                line.append("".join(run), style or colour)
            yield line
        start = f"{' ' * AXIS}{SPAN_S} s ago    {LIMIT} eyes.closed_threshold    {BLIND} eyes not seen"
        yield Text(start + "now".rjust(options.max_width - len(start)), palette.GREY, no_wrap=True)

    def _dots(self, width: int, rows: int) -> tuple[dict[tuple[int, int], int], set[int]]:
        """The dots in each (row, column), and the columns in which no eye was seen."""
        dots: dict[tuple[int, int], int] = {}
        blind: set[int] = set()
        if not self._samples:
            return dots, blind
        # Columns are tied to the clock, not to the newest sample, so that the line scrolls without shimmering.
        rate = width * ACROSS / SPAN_S
        first = int(self._samples[-1][0] * rate) - width * ACROSS + 1
        last_x, last_level = -width * ACROSS, None
        for t, openness in self._samples:
            x, level = int(t * rate) - first, None if openness is None else self._level(openness, rows)
            joined = x - last_x <= JOINED_S * rate
            for between in range(min(last_x + 1, x) if joined else x, x + 1):
                if level is None:
                    blind.add(between // ACROSS)
                    continue
                ends = level, last_level if joined and last_level is not None else level
                for dot in range(min(ends), max(ends) + 1):
                    cell = dot // DOWN, between // ACROSS
                    dots[cell] = dots.get(cell, 0) | DOTS[between % ACROSS][dot % DOWN]
                last_level = level
            last_x, last_level = x, level
        return dots, blind

    @staticmethod
    def _level(openness: float, rows: int) -> int:
        """The row of dots, from the top."""
        return round((1 - min(max(openness / palette.FULL_SCALE, 0), 1)) * (rows * DOWN - 1))
