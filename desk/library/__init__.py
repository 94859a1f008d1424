"""Earlier fact-checks and documents: adding, indexing and searching them, here and online."""
