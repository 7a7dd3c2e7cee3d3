"""What an operator decides in public."""
