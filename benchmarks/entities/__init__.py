"""Builds and measures what the linker draws on."""
