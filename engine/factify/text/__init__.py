"""Whether a document's text bears out a claim."""
