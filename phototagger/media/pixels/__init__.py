"""Decoders, and the way from their output to upright sRGB."""
