"""Scores lines with COMET. It runs in COMET's own environment, so it imports nothing of ours.

Usage: python comet_worker.py CHECKPOINT GPUS SAMPLES.json SCORES.json
"""

import json
import sys
from pathlib import Path

from comet import load_from_checkpoint

if __name__ == "__main__":
    checkpoint, gpus, samples, scores = sys.argv[1:]
    model = load_from_checkpoint(checkpoint, local_files_only=True)
    found = model.predict(
        json.loads(Path(samples).read_bytes()), 16, int(gpus), progress_bar=False, num_workers=1
    )
    Path(scores).write_text(json.dumps(list(map(float, found.scores))))
