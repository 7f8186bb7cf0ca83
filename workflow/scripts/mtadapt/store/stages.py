"""The stages of the workflow."""

from typing import NamedTuple


class Stage(NamedTuple):
    manifest: str
    """The file written last, whose presence means that the folder is whole."""
    version: int = 1
    """Part of every key. Raise it only to correct a wrong result: all that follows is redone."""


STAGES = {
    "download": Stage("download.json"),
    "synthesise": Stage("synthetic.json"),
    "import": Stage("corpus.json"),
    "section": Stage("corpus.json"),
    "select": Stage("corpus.json"),
    "language_id": Stage("language_id.json"),
    "clean": Stage("corpus.json"),
    "retrieve": Stage("corpus.json"),
    "gather": Stage("corpus.json"),
    "backtranslate": Stage("corpus.json"),
    "merge": Stage("corpus.json"),
    "pool": Stage("corpus.json"),
    "language_models": Stage("language_models.json"),
    "rate_domain": Stage("ratings.json"),
    "rate_pairs": Stage("ratings.json"),
    "rank": Stage("corpus.json"),
    "vocabulary": Stage("vocabulary.json"),
    "import_vocabulary": Stage("vocabulary.json"),
    "encode": Stage("encoded.json"),
    "tag": Stage("mixture.json"),
    "embed": Stage("keys.json"),
    "search": Stage("search.json"),
    "neighbours": Stage("neighbours.json"),
    "prime": Stage("mixture.json"),
    "adapt": Stage("mixture.json"),
    "spell": Stage("spelt.json"),
    "train": Stage("bundle.json"),
    "import_model": Stage("bundle.json"),
    "measure": Stage("model.json"),
    "decode": Stage("translation.json"),
    "adopt": Stage("translation.json"),
    "score": Stage("score.json"),
    "bands": Stage("table.json"),
    "table": Stage("table.json"),
    "survey": Stage("survey.json"),
    "overlap": Stage("overlap.json"),
    "audit": Stage("audit.json"),
    "report": Stage("report.json"),
    "list_scores": Stage("table.json"),
    "list_cleaning": Stage("table.json"),
}
MODEL_STAGES = ("train", "import_model")
