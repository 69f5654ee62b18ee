"""The pipeline, and the daemon around it."""
