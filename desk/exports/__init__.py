"""The desk's items and verdicts, written for people and for other tools."""
