# A config that starts from the desk preset. `edge-tracker check-config --config desk.yaml` shows what that sets.
# Add your `mqtt` and `buzzer` sections. docs/events.md explains each rule.

preset: desk
