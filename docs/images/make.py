"""Redraw the manual's pictures from the demo, through the real tracker: python docs/images/make.py"""

from contextlib import closing
from pathlib import Path

import cv2

from edge_tracker.config.schema import Config
from edge_tracker.rules.events import Event
from edge_tracker.service.view import take_view
from edge_tracker.simulator import demo_frames
from edge_tracker.views.picture import draw_view
from edge_tracker.views.plot import Plot
from edge_tracker.watcher import Watcher

HERE = Path(__file__).parent


def main() -> None:
    watcher = Watcher(Config())
    history: list[Event] = []
    with closing(Plot(HERE / "plot.png", "the simulated person", Config())) as plot:
        for frame in demo_frames():
            result = watcher.see(frame)
            history += result.events
            plot.add(result, watcher.monitor.person.usual)
            if any(event.event_type == "microsleep" for event in result.events):
                picture = draw_view(take_view(watcher, frame), events=history)
                cv2.imwrite(str(HERE / "tracking.png"), picture, (cv2.IMWRITE_PNG_COMPRESSION, 9))


if __name__ == "__main__":
    main()
