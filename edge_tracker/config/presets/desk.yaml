# For a desk, where looking away, resting the eyes and walking off are ordinary.

alerts:
  microsleep_s: 3
  sleep_s: 10
  unresponsive_s: 30
  yawn_hold_s: 6
  # Bending over papers or a keyboard hides lowered lids, as a slump does.
  slump_enabled: false
  distracted_enabled: false
  unwatched_enabled: false
  perclos: 0.2
  long_blinks: 6
  yawns: 4

camera:
  # A room with the light off looks like a covered lens.
  covered_enabled: false
