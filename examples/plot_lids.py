"""Plot a video's lids, with its blinks and alarms. It needs pandas and matplotlib.

python examples/plot_lids.py VIDEO PNG
"""

import sys

import pandas as pd

from edge_tracker import analyze

video_path, picture_path = sys.argv[1:]
video = analyze(video_path)

frames = pd.DataFrame(video.frames).astype({"openness": float})
axes = frames.plot(x="t", y="openness", figsize=(12, 3), xlabel="seconds", ylabel="openness", legend=False)
for blink in video.blinks:
    axes.axvspan(blink["start"], blink["start"] + blink["duration_s"], color="tab:blue", alpha=0.2)
for event in video.events:
    if event["event_type"] == "microsleep":
        axes.axvline(event["t"], color="tab:red")
axes.figure.savefig(picture_path, bbox_inches="tight")
