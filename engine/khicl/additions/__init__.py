"""The terms that Factloupe adds to the paper's."""
