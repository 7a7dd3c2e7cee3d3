"""The routes of the API as methods, one class for each area."""
