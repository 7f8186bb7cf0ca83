"""Making a bundle of a checkpoint from elsewhere."""

from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.nmt.pretrained import Pretrained
from mtadapt.steps.training import write_bundle
from mtadapt.store.files import Json, read_manifest
from mtadapt.store.jobs import Job
from mtadapt.translator.bundle import CHECKPOINT

_SIZES = {
    "encoder_layers": "encoder_layers",
    "decoder_layers": "decoder_layers",
    "width": "encoder_embed_dim",
    "feed_forward": "encoder_ffn_embed_dim",
    "heads": "encoder_attention_heads",
}


def import_model(job: Job) -> Json:
    path, langs = job.input("checkpoint"), job.settings["langs"]
    pretrained = Pretrained(path, job.context["trusted"])
    shape = pretrained.shape()
    dictionaries = read_manifest(job.input("vocabulary") / "vocabulary.json")["dictionaries"]
    for lang, size in zip(langs, pretrained.sizes, strict=True):
        dictionary = dictionaries.get(lang) or dictionaries[""]
        if dictionary["size"] != size:
            raise UserError(
                f"{path} does not fit {dictionary['file']}: it has {size:,} symbols for '{lang}', "
                f"and the dictionary {dictionary['size']:,}, with fairseq's own four. "
                "Give the dictionary that it was trained with, and check `direction`."
            )
    symbols = Vocabulary(job.input("vocabulary")).symbols(langs)
    if shape.get("share_all_embeddings") and symbols.source != symbols.target:
        raise UserError(f"{path} has one dictionary for both languages, but is given two.")
    pretrained.save(langs, symbols, job.folder / CHECKPOINT)
    return {
        "langs": langs,
        "shape": shape,
        "parameters": write_bundle(job),
        "updates": 0,
        "dev_bleu": None,
        "recurrent_layers": 0,
        **{ours: shape[theirs] for ours, theirs in _SIZES.items()},
        "source_symbols": len(symbols.source),
        "target_symbols": len(symbols.target),
    }
