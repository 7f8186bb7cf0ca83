"""Making the vocabulary and the model that a student starts its training from."""

import logging
from typing import cast

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.subwords.short_list import pieces_in, write_short_list
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.models.bundle import Bundle
from mtadapt.models.control_tokens import CONTROL_TOKENS, ControlTokens
from mtadapt.models.protocols import Shrinks, Stack
from mtadapt.stages.encoding import CutVocabularySpec
from mtadapt.stages.models import ShrinkSpec
from mtadapt.steps.models.bundling import complete_imported
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job

log = logging.getLogger(__name__)

_INHERITED = ("pretrained", "slots", "tags", "typography")


def cut_vocabulary(spec: CutVocabularySpec, job: Job) -> Json:
    parent, langs = spec.vocabulary.folder, spec.separate
    if Vocabulary(parent)[langs[0]].chat:
        raise UserError(
            f"systems.{job.name}.student: a decoder-only model cannot be cut down. Make the "
            "student `from` a translation model, and train it on this one's translations."
        )
    wanted = ControlTokens(**spec.tokeniser.result()[CONTROL_TOKENS]).symbols()
    for corpus in map(Corpus, folders_of(spec.corpora)):
        wanted |= pieces_in(parent, {lang: corpus.side(lang) for lang in langs})
    pieces = write_short_list(parent, langs, wanted, 0, job.folder)
    log.info(f"{pieces:,} of {Vocabulary(parent)[langs[0]].pieces:,} pieces are kept")
    return {"pieces": pieces}


def shrink(spec: ShrinkSpec, job: Job) -> Json:
    parent = spec.parent.result()
    bundle = Bundle(job.folder, spec.langs, spec.family)
    layers: dict[Stack, int] = {"decoder": spec.decoder_layers}
    if spec.encoder_layers:
        layers["encoder"] = spec.encoder_layers
    dimensions = cast(Shrinks, bundle.family).shrink(
        Bundle.open(spec.parent.folder).checkpoint,
        Vocabulary(spec.vocabulary.folder).symbols(spec.langs).target,
        layers,
        bundle.checkpoint,
    )
    inherited = {key: parent[key] for key in _INHERITED if key in parent}
    return complete_imported(bundle, spec.vocabulary.folder, dimensions) | inherited
