"""Reading, deriving and storing triplets."""
