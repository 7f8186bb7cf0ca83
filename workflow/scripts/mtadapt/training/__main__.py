"""What torchrun starts: one worker, given the host and port of the step that launched it."""

import sys

from mtadapt.training.workers import main

if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
