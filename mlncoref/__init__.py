"""German pronoun and coreference resolution with Markov Logic Networks."""
