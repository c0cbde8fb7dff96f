"""Sessions on the real desktop. The command line and the Python API share them."""
