# For a driver: the default timings, written out, and signs of drowsiness that are forgotten more slowly.

alerts:
  microsleep_s: 1
  sleep_s: 3
  unresponsive_s: 6
  unwatched_s: 10
  distracted_s: 3
  distracted_total_s: 10
  distracted_window_s: 30
  # Tiredness at the wheel does not pass in a minute.
  history_s: 600
  recovered_s: 120
