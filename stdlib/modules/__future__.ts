"""Annotations are never evaluated as a program runs, so this feature is always on."""

annotations = True
