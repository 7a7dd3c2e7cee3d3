"""Players' keys, and the signatures that they put on commands."""
