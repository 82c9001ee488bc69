"""JSON and JSON Lines, and the replies of services."""
