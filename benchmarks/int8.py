"""What decoding in int8 costs systems of the public data in BLEU, on each of their dev sets.

python -m benchmarks.int8 E1 F1 --mirror DIR
"""

import argparse
import statistics
import time

from benchmarks.inputs import built, public_plan, whole_pairs
from mtadapt.config.schema.decoding import Decoding
from mtadapt.device import CPU, tune_process
from mtadapt.metrics.scores import bleu
from mtadapt.translator.opening import open_translator


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="+")
    parser.add_argument("--mirror")
    arguments = parser.parse_args()
    plan, changes = public_plan(arguments.mirror), []
    seconds, device = [0.0, 0.0], tune_process(CPU)
    print("system", "dev", "lines", "unchanged", "float32", "int8", sep="\t")
    for name in arguments.systems:
        system = plan.systems.translating(name, "systems")
        bundles = [built(plan, member) for member in plan.models.members(system)]
        translators = [
            open_translator(bundles, Decoding(precision=precision), device)
            for precision in ("float32", "int8")
        ]
        for dev in system.members[0].dev:
            lines, references = zip(*whole_pairs(plan, dev, system.langs), strict=True)
            tagging = plan.models.input_tagging(system, dev)
            outputs = []
            for side, translator in enumerate(translators):
                start = time.perf_counter()
                outputs.append(translator.translate(lines, tagging))
                seconds[side] += time.perf_counter() - start
            exact, rounded = (bleu(each, references, system.langs[1]) for each in outputs)
            unchanged = sum(a == b for a, b in zip(*outputs, strict=True))
            print(name, dev, len(lines), unchanged, f"{exact:.2f}", f"{rounded:.2f}", sep="\t")
            changes.append(rounded - exact)
    print(f"mean {statistics.mean(changes):+.2f}, from {min(changes):+.2f} to {max(changes):+.2f}")
    print(f"int8 is {seconds[0] / seconds[1]:.2f} times as fast")


if __name__ == "__main__":
    main()
