"""Which words and regions of a case moved its score."""
