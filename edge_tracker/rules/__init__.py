"""From face states to events. Nothing here sees a pixel or reads a clock."""
