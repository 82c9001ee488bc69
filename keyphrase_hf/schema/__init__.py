"""What a caller passes, and gets back."""
