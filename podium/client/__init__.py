"""What runs on a third party's machine: reading exports, and auditing a whole server."""
