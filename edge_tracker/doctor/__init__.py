"""The checks behind `edge-tracker doctor`. Each passes, or names its remedy."""
