"""Small fairseq models for the tests that need no project."""

from mtadapt.config.schema.training import Architecture
from mtadapt.decoding.torch_engine import TorchEngine
from mtadapt.device import CPU
from mtadapt.families.fairseq.samples import as_sample, example
from mtadapt.models.bundle import Bundle
from mtadapt.models.examples import collate

_SIZES = ("encoder_layers", "decoder_layers", "width", "feed_forward", "heads")


def sized(*sizes, **others):
    return Architecture(**dict(zip(_SIZES, sizes, strict=True)), **others)


def fairseq_sample(pairs):
    return as_sample(collate(list(map(example, pairs))))


def fairseq_engine(folder):
    bundle = Bundle.open(folder)
    return TorchEngine([bundle.family.decoder(bundle.load(), CPU)])
