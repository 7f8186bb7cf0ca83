#!/bin/bash
# fairseq must be installed without its own pins, which an environment file cannot say.
set -euo pipefail
python -m pip install --no-deps fairseq==0.12.2

# For an older driver or card, as docs/gpus.md says.
if [ -n "${MTADAPT_TORCH:-}" ]; then
    version=$(python -c 'from importlib.metadata import version; print(version("torch").split("+")[0])')
    python -m pip install uv
    python -m uv pip install --python "$(command -v python)" --reinstall-package torch \
        --torch-backend "$MTADAPT_TORCH" "torch==$version"
fi
