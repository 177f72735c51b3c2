"""Write and run the ONNX graphs of the pretrained models."""
