"""Switches for devices and libraries that Taper does not use. They can be set and read, and change nothing."""
