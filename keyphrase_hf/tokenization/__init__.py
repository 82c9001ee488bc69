"""Words as a network's input."""
