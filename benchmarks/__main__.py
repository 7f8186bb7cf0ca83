"""Run each stage and its peer in turns on the same input, and write results/bench.tsv."""

import argparse
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.measuring import RESULTS, Row, Setup, rows_of
from benchmarks.processes import apart
from mtadapt.store.tsv import read_tsv, write_tsv

ON_THE_CPU = ["training", "decoding", "ensembles", "cleaning", "encoding", "search", "demo"]
ON_A_GPU = ["training", "architectures", "decoding", "ensembles"]
TABLE = RESULTS / "bench.tsv"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("stages", nargs="*", help=f"any of {', '.join(ON_THE_CPU)}")
    parser.add_argument("--gpu", action="store_true", help=f"run {', '.join(ON_A_GPU)} on a GPU")
    parser.add_argument("--mirror", help="a folder that holds the public corpora")
    parser.add_argument("--rounds", type=int, default=3, help="paired runs of each row")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.gpu and not import_module("mtadapt.nmt.device").visible_gpus():
        parser.error("--gpu was given, but torch finds no GPU")
    known = ON_A_GPU if arguments.gpu else ON_THE_CPU
    if unknown := set(arguments.stages) - set(known):
        parser.error(f"no stage is called {', '.join(sorted(unknown))}: choose from {known}")
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    rows = {row[0]: row for row in read_tsv(TABLE)} if TABLE.exists() else {}
    disagreements = []
    print(*Row._fields, sep="\t", flush=True)
    for stage in arguments.stages or known:
        with tempfile.TemporaryDirectory() as scratch:
            setup = Setup(arguments.mirror, arguments.rounds, arguments.gpu, Path(scratch))
            measured, _ = apart(rows_of, stage, setup)
        for row in measured:
            print(*row, sep="\t", flush=True)
            rows[row.stage] = list(row)
            disagreements += [] if row.agrees else [row.stage]
        write_tsv(TABLE, Row._fields, rows.values())
    if disagreements:
        sys.exit(f"Our results differ from the peer's: {', '.join(disagreements)}")


if __name__ == "__main__":
    main()
