"""From frames to the state of one face."""
