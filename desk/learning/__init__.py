"""The desk's own models: examples, training, comparison and adoption."""
