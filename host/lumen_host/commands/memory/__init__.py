"""The `memory` commands, which `lumen` and `lumen-host` share."""
