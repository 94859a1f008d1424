"""The paper's blocks, one to a module."""
