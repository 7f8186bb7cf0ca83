"""Run each stage and its peer in turns on the same input, and write results/bench.tsv."""

import argparse
import os
import subprocess
import sys
import tempfile
from datetime import date
from pathlib import Path

from benchmarks.measuring import RESULTS, Row, Setup, rows_of
from benchmarks.processes import apart
from mtadapt.device import count_gpus
from mtadapt.errors import UserError, unknown
from mtadapt.store.files import read_manifest, write_manifest
from mtadapt.store.tsv import write_tsv

OF_REAL_MODELS = {
    "fine_tuning": "real_models.fine_tuning",
    "translating": "real_models.translating",
    "serving": "real_models.serving",
    "sharing": "real_models.sharing",
    "language_model": "real_models.language_model",
    "embedding": "real_models.embedding",
    "adapting": "real_models.whole_runs",
    "cold_start": "real_models.whole_runs:cold_rows",
}
MODULES = OF_REAL_MODELS | {
    "study": "real_models.study",
    "demo": "workflows:demo_rows",
    "audit": "workflows:audit_rows",
}
STAGES = {
    "cpu": [
        *("decoding", "ensembles", *OF_REAL_MODELS),
        *("training", "cleaning", "encoding", "search", "audit", "demo"),
    ],
    "gpu": [*OF_REAL_MODELS, "training", "architectures", "decoding", "ensembles", "study"],
}
# Fewer would show no spread to judge the dev loss by.
FEWEST_SEEDS = 3
TABLE, RECORDS = RESULTS / "bench.tsv", RESULTS / "bench" / "rows"


def main() -> None:
    arguments = _arguments()
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    disagreements = []
    stages = [(stage, arguments.gpu) for stage in arguments.stages]
    skipped = []
    if arguments.is_whole and count_gpus():
        stages += [(stage, True) for stage in STAGES["gpu"]]
    elif arguments.is_whole:
        skipped = STAGES["gpu"]
    for stage, on_gpu in stages:
        print(f"Measuring {stage}{' on the GPU' if on_gpu else ''}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            rounds = max(arguments.rounds, FEWEST_SEEDS if stage == "training" else 1)
            models = arguments.model, arguments.sentence_model
            setup = Setup(arguments.mirror, rounds, on_gpu, Path(scratch), *models)
            measured, _ = apart(rows_of, MODULES.get(stage, stage), setup)
        for row in measured:
            dated = {**row._asdict(), "rounds": setup.rounds, "date": date.today().isoformat()}
            write_manifest(RECORDS / f"{row.stage}.json", dated)
        _write_table(skipped)
        disagreements += [row.stage for row in measured if not row.agrees]
    subprocess.run([sys.executable, "-m", "mtadapt", "show", TABLE], check=True)
    if disagreements:
        sys.exit(f"Our results differ from the peer's: {', '.join(disagreements)}")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("stages", nargs="*", help=f"any of {', '.join(STAGES['cpu'])}")
    parser.add_argument(
        "--gpu", action="store_true", help=f"run only on the GPU: {', '.join(STAGES['gpu'])}"
    )
    parser.add_argument("--mirror", help="a folder that holds the public corpora")
    parser.add_argument("--model", choices=["t5_small", "t5_base"], help="default: both")
    parser.add_argument("--sentence-model", help="for `embedding`; default: LaBSE")
    parser.add_argument("--rounds", type=int, default=3, help="paired runs of each row")
    arguments = parser.parse_intermixed_args()
    known = STAGES["gpu" if arguments.gpu else "cpu"]
    arguments.is_whole = not arguments.stages and not arguments.gpu
    arguments.stages = arguments.stages or known
    for stage in arguments.stages:
        if stage in known:
            continue
        if any(stage in stages for stages in STAGES.values()):
            parser.error(f"{stage} runs only {'without' if arguments.gpu else 'with'} --gpu")
        parser.error(unknown("stage", stage, known))
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.mirror:
        mirror = Path(arguments.mirror).expanduser()
        if not mirror.is_dir():
            parser.error(f"--mirror: {arguments.mirror} is not a folder")
        # Some rows run in other folders.
        arguments.mirror = str(mirror.resolve())
    if arguments.gpu and not count_gpus():
        parser.error("--gpu was given, but torch finds no GPU")
    return arguments


def _write_table(skipped: list[str]) -> None:
    """With each row's latest figures, from this run or an earlier one."""
    header = [*Row._fields, "rounds", "date"]
    records = list(map(read_manifest, sorted(RECORDS.glob("*.json"))))
    records += [{"stage": f"{stage}_gpu", "details": "skipped: no GPU"} for stage in skipped]
    write_tsv(TABLE, header, ([record.get(name) for name in header] for record in records))


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(f"error: {error}")
