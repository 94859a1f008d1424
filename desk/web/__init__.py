"""The HTTP routes, and the gate in front of them and of the app."""
