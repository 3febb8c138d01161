"""What the user states: a cast of entities, and pins that tie or part two mentions."""
