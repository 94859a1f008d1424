"""The two engines, the knowledge graph and their training."""
