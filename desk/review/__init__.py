"""The queue, verdicts, sources and agreement, and who may see and do what."""
