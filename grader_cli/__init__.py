"""The engine behind the `grade` command. It grades any course of PyTorch exercises."""
