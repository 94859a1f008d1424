"""From the files that a desk brings to fact-checks and documents."""
