"""Downloads a model and turns its weights into an ONNX graph.

This package runs in a child process, so that the gigabyte it needs goes back to the system.
Each graph reads one text at a time, which leaves no padding to mask or to waste time on.
"""
