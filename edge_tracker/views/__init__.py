"""What the tracker sees, for a person to look at: pictures, video, plots, tables and the terminal."""
