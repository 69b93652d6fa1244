"""Weather, music and lights, through the owner's Home Assistant."""
