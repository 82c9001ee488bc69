"""What only a model that reads word pieces needs."""
