"""Making a bundle of a fairseq checkpoint from elsewhere."""

from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.families.fairseq.importing import Pretrained
from mtadapt.models.bundle import Bundle
from mtadapt.stages.models import ImportModelSpec
from mtadapt.steps.models.training import complete
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job

_SIZES = {
    "encoder_layers": "encoder_layers",
    "decoder_layers": "decoder_layers",
    "width": "encoder_embed_dim",
    "feed_forward": "encoder_ffn_embed_dim",
    "heads": "encoder_attention_heads",
}


def import_model(spec: ImportModelSpec, job: Job) -> Json:
    path, langs = spec.checkpoint.path, spec.langs
    pretrained = Pretrained(path, spec.trusted)
    shape = pretrained.shape()
    dictionaries = spec.vocabulary.result()["dictionaries"]
    for lang, size in zip(langs, pretrained.sizes, strict=True):
        dictionary = dictionaries.get(lang) or dictionaries[""]
        if dictionary["size"] != size:
            raise UserError(
                f"{path} does not fit {dictionary['file']}: it has {size:,} symbols for '{lang}', "
                f"and the dictionary {dictionary['size']:,}, with fairseq's own four. "
                "Give the dictionary that it was trained with, and check `direction`."
            )
    symbols = Vocabulary(spec.vocabulary.folder).symbols(langs)
    if shape.get("share_all_embeddings") and symbols.source != symbols.target:
        raise UserError(f"{path} has one dictionary for both languages, but is given two.")
    bundle = Bundle(job.folder, langs, "fairseq")
    pretrained.save(langs, symbols, bundle.checkpoint)
    return {
        **complete(bundle, spec.vocabulary),
        "shape": shape,
        "updates": 0,
        "dev_bleu": None,
        "recurrent_layers": 0,
        **{ours: shape[theirs] for ours, theirs in _SIZES.items()},
        "source_symbols": len(symbols.source),
        "target_symbols": len(symbols.target),
    }
