# yaml-language-server: $schema=schema.json
#
# Every setting of edge-tracker, at its default. Any line may be left out, and `null` means unset.
# A line that is left in overrides `preset`, even at its default.
# After an edit, `edge-tracker check-config` lists the faults and `systemctl reload edge-tracker` applies it.

# A set of values to start from. Any key that you set overrides it.
preset: null
# Names the device in topics and the client id: letters, digits, `-`, `_` and `.`. Unset: the host
# name and the end of the board's serial number.
device_id: null
# Holds the outbox and the history. Unset: systemd's state folder, else `~/.local/state/edge-
# tracker`.
state_dir: null

# Where frames come from.
camera:
  # `auto` (the Pi camera, else a USB one), `picamera2`, `/dev/videoN` or just its number, an
  # `rtsp://` or `http://` address, `simulated`, or a video file.
  source: auto
  # Degrees to turn each frame, clockwise.
  rotate: 0
  # Frame width to ask of a Pi or USB camera.
  width: 640
  # Frame height to ask of a USB camera. A Pi camera keeps its sensor's shape.
  height: 480
  # Frame rate to ask of a camera. It also times a video that has no timing.
  fps: 30.0
  # Use the tuning for a Pi camera with no infrared filter.
  noir: false
  # Steer a Pi camera's exposure to the face, against a bright window or a dark cab.
  face_exposure: true
  # Seconds without a frame before the camera counts as lost.
  timeout_s: 2.0
  # Seconds of one unchanging picture before the camera counts as frozen.
  frozen_s: 4.0
  # Raise `camera_lost` for a blank picture: a covered lens, or total darkness.
  covered_enabled: true
  # Seconds of a blank picture before the lens counts as covered.
  covered_s: 3.0

# Finding the watched person.
face:
  # A YuNet file, or `cascades`. Unset: the installed YuNet, else OpenCV's built-in cascades.
  model: null
  # Where the watched person's face is: [left, top, right, bottom], as fractions of the frame.
  region: [0.0, 0.0, 1.0, 1.0]

# The hierarchical appearance tracker.
tracker:
  # Size of the shape-free patch. The large one costs more CPU.
  patch: 40x42
  # Degrees that the picture's longer side spans. Tells a lean from a turn. Unset: the Pi camera
  # module's own, else 62.
  field_of_view_deg: null
  # A Candide-3 `.wfm` file to use in place of the built-in mesh.
  mesh: null

# Reading the lids.
eyes:
  # Openness (0 shut, 1 this person's open) under which the eyes count as shut.
  closed_threshold: 0.2
  # How far above `closed_threshold` the eyes must open to end an alarm.
  reopen_margin: 0.15
  # Share of their recent opening that the lids must lose in a blink.
  blink_depth: 0.33
  # How sure the tracker must be that an eye is in view to read it.
  visible_threshold: 0.5
  # Seconds of a face with no readable eye before `eyes_hidden`.
  hidden_s: 1.5
  # The eye to read, as the person would name it, for someone who has one working eye.
  use: auto

# When to raise each alert.
alerts:
  # Raise `microsleep`, `sleep` and `unresponsive`.
  closure_enabled: true
  # Seconds of shut eyes before `microsleep`.
  microsleep_s: 1.0
  # Seconds of shut eyes before `sleep`.
  sleep_s: 3.0
  # Seconds of shut eyes before `unresponsive`.
  unresponsive_s: 6.0
  # Count a head that falls out of view with closing eyes as shut eyes.
  slump_enabled: true
  # Seconds for which the eyes may stay shut in a yawn with no alarm.
  yawn_hold_s: 4.5
  # Seconds for which the eyes may stay shut in a laugh with no alarm.
  laugh_hold_s: 2.0
  # Seconds for which the lowered lids of somebody who is talking are a look down.
  speech_hold_s: 12.0
  # Raise `unwatched`.
  unwatched_enabled: true
  # Seconds with no face, or no eyes, before `unwatched`.
  unwatched_s: 10.0
  # Raise `distracted`.
  distracted_enabled: true
  # Degrees left or right of the usual gaze that count as looking away.
  distracted_yaw_deg: 30.0
  # Degrees above or below the usual gaze that count as looking away.
  distracted_pitch_deg: 22.0
  # Seconds of one look away before `distracted`.
  distracted_s: 3.0
  # Seconds of looks away, within the window, before `distracted`.
  distracted_total_s: 10.0
  # Seconds over which looks away are added up.
  distracted_window_s: 30.0
  # Report each `blink`.
  blink_enabled: true
  # Let PERCLOS raise `drowsy`.
  perclos_enabled: true
  # Share of the last minute with the eyes shut, ordinary blinks left out.
  perclos: 0.15
  # Let long blinks raise `drowsy`.
  long_blinks_enabled: true
  # Seconds of shut eyes that make a blink a long one.
  long_blink_s: 0.5
  # Long blinks in a minute that raise `drowsy`.
  long_blinks: 4
  # Let lids that stay low raise `drowsy`.
  heavy_lids_enabled: true
  # Openness under which the lids count as heavy.
  heavy_lids_openness: 0.5
  # Seconds of heavy lids in a minute that raise `drowsy`.
  heavy_lids_s: 40.0
  # Report each `yawn`, and let yawns raise `drowsy`.
  yawns_enabled: true
  # Gap between the lips in a yawn, over the distance between the eyes.
  yawn_opening: 0.45
  # Seconds for which a yawn keeps that gap.
  yawn_s: 1.2
  # Yawns within `history_s` that raise `drowsy`.
  yawns: 3
  # Report each `nod`, and let nods raise `drowsy`.
  nods_enabled: true
  # Degrees by which the head drops in a nod.
  nod_deg: 12.0
  # Nods within `history_s` that raise `drowsy`.
  nods: 3
  # Let repeated microsleeps raise `drowsy`.
  microsleeps_enabled: true
  # Microsleeps within `history_s` that raise `drowsy`.
  microsleeps: 2
  # Seconds over which yawns, nods and microsleeps are counted.
  history_s: 300.0
  # Seconds watched with every sign clear of its limit before `recovered`.
  recovered_s: 30.0

# The vehicle's speed. While it is unknown, the vehicle counts as moving.
vehicle:
  # Where speed comes from: gpsd, the `vehicle` topic, or an ignition or handbrake pin.
  source: none
  # Under this, or in reverse, only shut eyes alarm. At a standstill nothing does.
  min_speed_kmh: 10.0
  # Seconds after which a reading counts as unknown.
  stale_s: 5.0
  # Put the vehicle's position in alerts.
  position: false
  # Where gpsd runs.
  gpsd_host: 127.0.0.1
  # gpsd's port.
  gpsd_port: 2947
  # For `gpio`: the GPIO (BCM) number of a switch or optocoupler that is wired to ground.
  pin: null
  # That switch's state while parked: `closed` for a handbrake, `open` for the ignition.
  parked_when: closed

# What the device keeps for `edge-tracker report`. The oldest goes first.
history:
  # Days that history is kept; 0 keeps none.
  keep_days: 14.0
  # Megabytes that history may take.
  max_mb: 100.0
  # Keep a few small pictures of each alarm. They stay on the device and are never published.
  pictures: none

# The broker.
mqtt:
  # The broker's name or address. Unset: events are printed.
  host: null
  # Unset: 1883, or 8883 with TLS.
  port: null
  # The MQTT version. Only 5 shows that nobody subscribes to the alerts.
  protocol: '5'
  # Encrypt the connection. The broker's certificate is always verified.
  tls: false
  # The authority that signed the broker's certificate. Unset: the system's.
  ca_file: null
  # This device's client certificate.
  cert_file: null
  # Its private key, unless `cert_file` holds that too.
  key_file: null
  # The name to log in with.
  username: null
  # Its password. `password_file` keeps it out of the config.
  password: null
  # A file that holds the password. Unset: the systemd credential `mqtt-password`.
  password_file: null
  # Send the password without TLS to a broker on another machine.
  allow_plaintext_password: false
  # Seconds without an answer before the connection is made anew.
  keepalive_s: 10
  # Topics are `<topic_prefix>/<device_id>/...`.
  topic_prefix: edge-tracker
  # Seconds between `state` messages. Each expires after three times this.
  state_interval_s: 5.0
  # Seconds between `health` messages.
  health_interval_s: 30.0
  # `telemetry` messages a second; 0 sends none.
  telemetry_hz: 0.0
  # Alerts kept while the broker is out of reach.
  outbox_limit: 5000
  # Publish the readings around each alarm on `evidence`.
  evidence: true
  # Publish a `summary` every 15 minutes.
  summaries: true
  # Obey the `command` topic. Whoever may publish there can silence alarms.
  commands: false
  # The longest `pause`, in seconds.
  max_pause_s: 900.0
  # Announce the device to Home Assistant.
  home_assistant: false
  # Home Assistant's discovery prefix.
  discovery_prefix: homeassistant

# A buzzer and an acknowledge button on GPIO pins.
buzzer:
  # The buzzer's GPIO (BCM) number. Unset: no buzzer.
  pin: null
  # Whether a high pin sounds it.
  active_high: true
  # The pitch to drive a passive buzzer at. Unset: the buzzer makes its own tone.
  tone_hz: null
  # Seconds that it sounds after an alarm's latest step.
  limit_s: 60.0
  # The other alerts, which get two short beeps.
  chirp_on: [drowsy, distracted, unwatched, camera_lost]
  # The GPIO number of a button, wired to ground, that acknowledges an alarm.
  button_pin: null
