"""Pages and widgets. They draw, and decide nothing."""
