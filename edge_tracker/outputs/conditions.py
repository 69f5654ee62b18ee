"""The alerts, other than an alarm's, that come in pairs."""

# The alert that opens a condition, and the one that closes it.
CONDITIONS = {
    "drowsy": "recovered",
    "distracted": "attentive",
    "unwatched": "watched",
    "camera_lost": "camera_restored",
}
