"""Fitting a KhiCL model, from the backbones or from another."""
