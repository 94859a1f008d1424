"""Does the picture fit the text? KhiCL's blocks, trained on swapped pictures and changed texts."""
