"""The study `pretrained`'s larger model, from raw files to its score, against LISN's system."""

from collections.abc import Iterator

from benchmarks.measuring import Row, Setup, row, run
from benchmarks.real_models import inputs
from benchmarks.real_models.whole_runs import MTADAPT, configure
from benchmarks.translation_turns import best_precision
from mtadapt.store.files import Json, read_manifest

SYSTEM, PARENT, TEST = "t5_base_full", "t5_base_stock", "medline20"
PUBLISHED_BLEU, MOST_SECONDS = 38.7, 15 * 60
CORES = 4


def rows(setup: Setup) -> Iterator[Row]:
    """It runs once, from an empty store. The model is downloaded beforehand."""
    model = inputs.MODELS[setup.device][-1]
    files, bundle = inputs.published_files(model, setup), inputs.bundle_of(model, setup)
    configure(setup.scratch, config(str(files), best_precision(bundle, setup), setup))
    score = f"results/scores/{SYSTEM}/{TEST}.json"
    timed = run(*MTADAPT, "run", score, f"--cores={CORES}", cwd=setup.scratch)
    bleu = read_manifest(setup.scratch / score)["bleu"]
    for name, ratio, details in (
        ("bleu", bleu / PUBLISHED_BLEU, f"BLEU {bleu:.2f} against the published {PUBLISHED_BLEU}"),
        ("time", MOST_SECONDS / timed.seconds, f"{timed.seconds:.0f} s against {MOST_SECONDS}"),
    ):
        yield row(f"study_{name}_{setup.device}", [ratio], 1, timed.megabytes, True, details)


def config(files: str, precision: str, setup: Setup) -> Json:
    return {
        "data": "public",
        "budget": "gpu",
        "studies": ["pretrained"],
        "mirror": setup.mirror,
        "systems": {PARENT: {"pretrained": files}},
        "decode": {"precision": precision},
        "resources": {"fast_path": True},
    }
