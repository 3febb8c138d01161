"""On the path of a test's subprocess, this makes PyTorch look as if it were not installed."""

import sys

sys.modules["torch"] = None
