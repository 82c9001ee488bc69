"""From a network's output to ranked candidates, and the user's list."""
