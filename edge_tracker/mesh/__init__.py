"""The face mesh, in Candide's form."""
