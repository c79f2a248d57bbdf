"""Models ask this to choose a path that can be exported."""


def is_in_onnx_export(): return False
