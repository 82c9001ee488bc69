"""`keyphrase-hf serve`: the service under /v1, and the page."""
