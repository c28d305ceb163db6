"""The commands behind `make train`, `make export-onnx` and their kin. Each imports PyTorch only if it needs it."""
