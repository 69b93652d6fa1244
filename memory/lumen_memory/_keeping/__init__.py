"""Keeps the memory from being lost: backups, the integrity check and recovery."""
