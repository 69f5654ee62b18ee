"""The settings: their schema, and loading them."""
