"""Describing on a graphics card, through one of ONNX Runtime's execution providers.

Only workers load a provider. `known` lists them, `running` is the worker's side, and `trial`
chooses among them and remembers why.
"""
