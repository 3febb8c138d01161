"""Just enough German grammar to put an antecedent in the place of its pronoun."""
