# A config that starts from the driver preset. `edge-tracker check-config --config driver.yaml` shows what that sets.
# Add your `mqtt` and `buzzer` sections. docs/events.md explains each rule.

preset: driver
