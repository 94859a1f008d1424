"""Loading and saving: items, pictures, graphs, settings, backups and erasure."""
