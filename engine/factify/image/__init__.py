"""Whether two pictures are one photo, and whether it was changed."""
