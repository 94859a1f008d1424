"""FACTIFY: whether a document bears out a claim, in text and in picture."""
