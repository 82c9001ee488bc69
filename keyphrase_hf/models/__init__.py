"""All that a checkpoint carries to the Hub. Flat: a file imports only its neighbours."""
