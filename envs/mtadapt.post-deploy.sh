#!/bin/bash
# fairseq must be installed without its own pins, which an environment file cannot say.
set -euo pipefail
python -m pip install --no-deps fairseq==0.12.2
