"""The `factloupe` command. It parses, and decides nothing."""
