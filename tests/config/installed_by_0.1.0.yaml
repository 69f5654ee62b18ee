device_id: null
state_dir: null
camera:
  source: auto
  rotate: 0
  width: 640
  height: 480
  fps: 30.0
  noir: false
  face_exposure: true
  timeout_s: 2.0
  frozen_s: 4.0
  covered_s: 3.0
face:
  model: null
  region: [0.0, 0.0, 1.0, 1.0]
tracker:
  patch: 40x42
  field_of_view_deg: 62.0
  mesh: null
eyes:
  closed_threshold: 0.2
  reopen_margin: 0.15
  blink_depth: 0.33
  visible_threshold: 0.5
  hidden_s: 1.5
alerts:
  closure_enabled: true
  microsleep_s: 1.0
  sleep_s: 3.0
  unresponsive_s: 6.0
  slump_enabled: true
  yawn_hold_s: 4.5
  laugh_hold_s: 2.0
  unwatched_enabled: true
  unwatched_s: 10.0
  distracted_enabled: true
  distracted_yaw_deg: 30.0
  distracted_pitch_deg: 22.0
  distracted_s: 3.0
  distracted_total_s: 10.0
  distracted_window_s: 30.0
  blink_enabled: true
  perclos_enabled: true
  perclos: 0.15
  long_blinks_enabled: true
  long_blink_s: 0.5
  long_blinks: 4
  yawns_enabled: true
  yawn_opening: 0.45
  yawn_s: 1.2
  yawns: 3
  nods_enabled: true
  nod_deg: 12.0
  nods: 3
  microsleeps_enabled: true
  microsleeps: 2
  history_s: 300.0
  recovered_s: 30.0
mqtt:
  host: null
  port: null
  protocol: '5'
  tls: false
  ca_file: null
  cert_file: null
  key_file: null
  username: null
  password: null
  password_file: null
  allow_plaintext_password: false
  keepalive_s: 10
  topic_prefix: edge-tracker
  state_interval_s: 5.0
  health_interval_s: 30.0
  telemetry_hz: 0.0
  outbox_limit: 5000
  commands: false
  max_pause_s: 900.0
  home_assistant: false
  discovery_prefix: homeassistant
buzzer:
  pin: null
  active_high: true
  tone_hz: null
  limit_s: 60.0
  chirp_on: [drowsy, distracted, unwatched, camera_lost]
  button_pin: null
