"""Reminders, alarms, timers and the calendar."""
