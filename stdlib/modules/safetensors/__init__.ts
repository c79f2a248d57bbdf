"""The safetensors file format. See `safetensors.torch`."""
