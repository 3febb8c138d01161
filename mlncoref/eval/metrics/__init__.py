"""What is counted, and the measures that follow."""
