"""The pretrained models: download, device, precision, encoders and their cache."""
