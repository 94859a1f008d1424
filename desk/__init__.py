"""The work of a desk, shared by the app, the command and the HTTP routes."""
