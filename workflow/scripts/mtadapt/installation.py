"""Where the workflow's own files are, in a checkout or an installed wheel, and what runs them."""

from contextlib import suppress
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parent.parent.parent
SNAKEFILE = ROOT / "Snakefile"
EXPORT_MARK = PACKAGE / "EXPORTED"
"""`mtadapt export` writes this file into its copy of the code."""
IS_IN_AN_EXPORT = EXPORT_MARK.exists()
DEFAULT_FAMILY, PRETRAINED_FAMILY, ENDPOINT_FAMILY = "fairseq", "huggingface", "endpoint"
LEARNING_VERSION = 2
"""Raise it when the same corrections would give another model."""
KEY_VARIABLE = "MTADAPT_API_KEY"
QUIET_VARIABLE = "MTADAPT_QUIET"
"""Set while `mtadapt run` has the console, so that jobs write only to their logs."""
CLUSTER_VARIABLE = "MTADAPT_ON_A_CLUSTER"
"""Set while a run submits its jobs to other machines."""
EXTRAS = {
    "markdown_it": "documents",
    **dict.fromkeys(("python_multipart", "starlette", "uvicorn"), "server"),
}
"""The extra that brings each module."""
ADVICE_ON_OLD_GPUS = (
    "For a driver before 580, or a V100 or older card, install torch for CUDA 12.6: "
    "`make setup-cuda TORCH=cu126`, or see docs/gpus.md."
)
CUBLAS_IS_MISSING = (
    "CTranslate2 needs cuBLAS 12 to use a GPU. Run `make setup-cuda`, or install the extra `cuda`: "
    "pip install nvidia-cublas-cu12"
)
SENTENCE_MODELS_ARE_MISSING = (
    "A sentence-embedding model needs a package. Run: pip install sentence-transformers"
)

_TOOLS = (
    *("mtadapt", "snakemake", "fairseq", "torch", "ctranslate2", "sentencepiece", "subword-nmt"),
    *("sacremoses", "sacrebleu", "faiss-cpu", "faiss-gpu", "fasttext", "transformers", "peft"),
)


def versions(names: tuple[str, ...] = _TOOLS) -> dict[str, str]:
    """Of those that are installed."""
    found = {}
    for name in names:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found
