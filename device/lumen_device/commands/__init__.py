"""The commands of `lumen`."""
