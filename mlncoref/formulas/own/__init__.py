"""A user's own predicates: functions, word lists and columns of a corpus."""
