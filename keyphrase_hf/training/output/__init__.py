"""What a run leaves: its folder, its state, its card, and their way to the Hub."""
