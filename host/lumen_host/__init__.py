"""The `lumen-host` command, with the commands and the sync link that the device shares."""
