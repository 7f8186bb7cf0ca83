"""Making a vocabulary and a bundle of a Hugging Face model's files."""

from mtadapt.config.systems.study_parents import parent_name
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.families.huggingface import tokenisers
from mtadapt.families.huggingface.languages import UnknownDirectionError
from mtadapt.models.control_tokens import CONTROL_TOKENS, ControlTokens
from mtadapt.stages.encoding import ImportTokeniserSpec
from mtadapt.stages.models import ImportPretrainedSpec
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.model_files import FILES


def import_tokeniser(spec: ImportTokeniserSpec, job: Job) -> Json:
    request = tokenisers.TokeniserRequest(
        name=spec.files.result()["name"],
        files=spec.files.folder / FILES,
        langs=spec.separate,
        prompt=spec.prompt,
        language_tokens=spec.language_tokens or {},
    )
    try:
        return tokenisers.import_tokeniser(request, job.folder)
    except UnknownDirectionError as error:
        if job.name != parent_name(direction := "-".join(spec.separate)):
            raise
        raise UserError(
            f"The study has systems for {direction}, if only to back-translate, but {error} To "
            f"give it to one direction only, write `pretrained: {{DIRECTION: {request.name}}}`."
        ) from error


def import_pretrained(spec: ImportPretrainedSpec, job: Job) -> Json:
    # The other step runs on a login node, and can do without these.
    from mtadapt.families.huggingface.importing import dimensions, read_model  # noqa: PLC0415
    from mtadapt.models.bundle import Bundle  # noqa: PLC0415
    from mtadapt.steps.models.training import complete  # noqa: PLC0415

    bundle, origin = Bundle(job.folder, spec.langs, spec.family), spec.files.result()
    symbols, stated = (
        Vocabulary(spec.vocabulary.folder).symbols(spec.langs),
        spec.vocabulary.result(),
    )
    controls = ControlTokens(**stated[CONTROL_TOKENS])
    files = spec.files.folder / FILES
    checkpoint = read_model(origin["name"], files, stated["rows"], controls, symbols.target)
    checkpoint.write(bundle.checkpoint)
    sizes = dimensions(checkpoint)
    del checkpoint
    return {
        **complete(bundle, spec.vocabulary.folder),
        "pretrained": origin,
        "slots": [],
        "updates": 0,
        "dev_bleu": None,
        "recurrent_layers": 0,
        **sizes._asdict(),
        "source_symbols": len(symbols.source),
        "target_symbols": len(symbols.target),
    }
