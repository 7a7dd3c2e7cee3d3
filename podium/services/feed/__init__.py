"""The public feed of every entry in the ledger."""
