"""Reading and sending mail."""
