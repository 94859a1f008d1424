"""The desk's speed, and its safety in a crash. These invent their own rows."""
