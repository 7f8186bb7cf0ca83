"""Making a bundle of a checkpoint from elsewhere."""

from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.models.bundle import Bundle
from mtadapt.stages.models import ImportModelSpec
from mtadapt.steps.models.training import complete
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job


def import_model(spec: ImportModelSpec, job: Job) -> Json:
    path, langs = spec.checkpoint.path, spec.langs
    bundle = Bundle(job.folder, langs, spec.family)
    pretrained = bundle.family.pretrained(path, spec.trusted)
    dictionaries = spec.vocabulary.result()["dictionaries"]
    for lang, size in zip(langs, pretrained.sizes, strict=True):
        dictionary = dictionaries.get(lang) or dictionaries[""]
        if dictionary["size"] != size:
            raise UserError(
                f"{path} does not fit {dictionary['file']}: it has {size:,} symbols for '{lang}', "
                f"and the dictionary {dictionary['size']:,}, with the four special ones. "
                "Give the dictionary that it was trained with, and check `direction`."
            )
    symbols = Vocabulary(spec.vocabulary.folder).symbols(langs)
    pretrained.save(langs, symbols, bundle.checkpoint)
    return {
        **complete(bundle, spec.vocabulary.folder),
        "shape": pretrained.shape,
        "updates": 0,
        "dev_bleu": None,
        "recurrent_layers": 0,
        **pretrained.dimensions._asdict(),
        "source_symbols": len(symbols.source),
        "target_symbols": len(symbols.target),
    }
