"""The only use of pracmln."""
