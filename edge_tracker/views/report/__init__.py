"""The page that `report` and `replay --report` write."""
