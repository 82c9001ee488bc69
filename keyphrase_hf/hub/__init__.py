"""Opening checkpoints, registering with the Auto classes, and pushing."""
