"""Neural networks. For now, only the functions in `torch.nn.functional`."""
