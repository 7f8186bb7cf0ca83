"""Making a bundle of a checkpoint from elsewhere."""

from typing import cast

from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.models.bundle import Bundle
from mtadapt.models.protocols import ReadsCheckpoints
from mtadapt.stages.models import ImportModelSpec
from mtadapt.steps.models.bundling import complete_imported
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job


def import_model(spec: ImportModelSpec, job: Job) -> Json:
    path, langs = spec.checkpoint.path, spec.langs
    bundle = Bundle(job.folder, langs, spec.family)
    foreign = cast(ReadsCheckpoints, bundle.family).read_checkpoint(path, spec.trusted)
    dictionaries = spec.vocabulary.result()["dictionaries"]
    for lang, size in zip(langs, foreign.sizes, strict=True):
        dictionary = dictionaries.get(lang) or dictionaries[""]
        if dictionary["size"] != size:
            raise UserError(
                f"{path} does not fit {dictionary['file']}: it has {size:,} symbols for '{lang}', "
                f"and the dictionary {dictionary['size']:,}, with the four special ones. "
                "Give the dictionary that it was trained with, and check `direction`."
            )
    foreign.save(langs, Vocabulary(spec.vocabulary.folder).symbols(langs), bundle.checkpoint)
    manifest = complete_imported(bundle, spec.vocabulary.folder, foreign.dimensions)
    return {**manifest, "shape": foreign.shape}
