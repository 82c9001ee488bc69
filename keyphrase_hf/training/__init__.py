"""Training: presets, recipes, the Trainer subclass, and building a semantic web."""
