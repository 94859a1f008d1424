"""The library on the screen: what it knows of a post, and what it is filled from."""
