"""Runs under qemu with count.c: counted.py CLIP MODEL. Marks off a full face search, and then each frame."""

import os
import sys

from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.loading import load_config
from edge_tracker.tracking.finder import open_finder
from edge_tracker.watcher import Watcher

mark = os.getppid
config = load_config(None, [f"face.model={sys.argv[2]}"])
with VideoFile(sys.argv[1]) as video:
    frames = list(video)
finder, watcher = open_finder(config.face), Watcher(config)
finder.find(frames[0].image)  # the first call sets the network up
mark()
finder.find(frames[0].image)
mark()
for frame in frames:
    watcher.see(frame)
    mark()
