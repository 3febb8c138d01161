"""The systems of the experiments, as figures and tables name them."""

RECENCY, RULES = "recency", "rules"
COMPLETE = "complete model"
NO_KNOWLEDGE = "without knowledge"
NO_ATTENTION = "without attention"
AGAIN = "complete model, seed"
GOLD = "gold mentions"
