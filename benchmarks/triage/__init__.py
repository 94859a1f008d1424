"""Training and measurement of the claim detector and of the priority."""
