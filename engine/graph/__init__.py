"""The knowledge graph and the paths through it."""
