"""Look-ups at outside services. Nothing is sent unless an admin allows it and a person asks."""
