"""DFCNet: MDNet on keyframes, with optical flow between them (Liu et al.)."""
