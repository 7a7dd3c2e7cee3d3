"""What an operator can do about a cheat, an offensive name or a lost password."""
