"""Making a vocabulary and a bundle of a pretrained model's files."""

from typing import cast

from mtadapt.config.families import family_of_files
from mtadapt.config.systems.study_parents import parent_name
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.models.bundle import Bundle, family_named
from mtadapt.models.protocols import ReadsPretrained, TokeniserRequest, UnknownDirectionError
from mtadapt.stages.encoding import ImportTokeniserSpec
from mtadapt.stages.models import ImportPretrainedSpec
from mtadapt.steps.models.bundling import complete_imported
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.model_files import FILES


def import_tokeniser(spec: ImportTokeniserSpec, job: Job) -> Json:
    request = TokeniserRequest(
        name=spec.files.result()["name"],
        files=spec.files.folder / FILES,
        langs=spec.separate,
        prompt=spec.prompt,
        language_tokens=spec.language_tokens or {},
    )
    family = cast(ReadsPretrained, family_named(family_of_files(request.files)))
    try:
        return family.import_tokeniser(request, job.folder)
    except UnknownDirectionError as error:
        direction = "-".join(spec.separate)
        if job.name != parent_name(direction):
            raise
        raise UserError(
            f"The study has systems for {direction}, if only to back-translate, but {error} To "
            f"give it to one direction only, write `pretrained: {{DIRECTION: {request.name}}}`."
        ) from error


def import_pretrained(spec: ImportPretrainedSpec, job: Job) -> Json:
    files, origin = spec.files.folder / FILES, spec.files.result()
    bundle = Bundle(job.folder, spec.langs, family_of_files(files, spec.family))
    dimensions = cast(ReadsPretrained, bundle.family).import_weights(
        origin["name"],
        files,
        spec.vocabulary.result(),
        Vocabulary(spec.vocabulary.folder).symbols(spec.langs).target,
        bundle.checkpoint,
    )
    manifest = complete_imported(bundle, spec.vocabulary.folder, dimensions)
    # A language model reads its neighbours as text, and so needs no training for that.
    return {**manifest, "pretrained": origin, "slots": None if bundle.chat else []}
