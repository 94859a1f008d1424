"""Why the claim model judged a pair as it did."""
