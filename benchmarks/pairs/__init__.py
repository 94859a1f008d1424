"""The claim-document benchmarks, and the recipe of the shipped FACTIFY model."""
