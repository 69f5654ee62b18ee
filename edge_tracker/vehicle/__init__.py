"""The vehicle's speed: from gpsd, MQTT, a pin or a CSV file."""
