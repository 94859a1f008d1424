"""KhiCL: rumor detection from text, picture and a knowledge graph."""
