"""What a post names and shows, linked into the graph."""
