"""Running networks on arrays: by ONNX Runtime on a processor, or by torch on any device."""
