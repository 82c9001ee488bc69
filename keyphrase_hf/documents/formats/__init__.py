"""One reader for each format. `detection` chooses among them."""
