"""What only the papers' models, which read whole words, need."""
