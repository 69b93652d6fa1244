"""Finds the memories that bear on a turn."""
