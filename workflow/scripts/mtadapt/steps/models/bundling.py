"""Completing a bundle around its checkpoint."""

from pathlib import Path

from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.models.bundle import Bundle
from mtadapt.models.conversion import convert, convert_bundle, spec_of
from mtadapt.models.protocols import Dimensions
from mtadapt.store.files import Json


def complete(bundle: Bundle, vocabulary: Path) -> Json:
    """Add all else to a bundle's checkpoint, and describe it. Safe to repeat after a crash."""
    Vocabulary(vocabulary).copy_to(bundle.folder, bundle.langs)
    model = bundle.load()
    if bundle.declaration.stores_adapters:
        # A child is converted when it is opened, and CTranslate2 rounds to int8 as it loads.
        if not bundle.is_adapter:
            convert_bundle(bundle, bundle.converted)
    elif converted := spec_of(model):
        convert(converted, bundle.converted)
        convert(spec_of(model), bundle.converted_int8, int8=True)
    return {"family": bundle.family_name, "langs": bundle.langs, "parameters": model.parameters}


def complete_imported(bundle: Bundle, vocabulary: Path, dimensions: Dimensions) -> Json:
    """Do the same for a model that was trained elsewhere."""
    manifest = complete(bundle, vocabulary)
    symbols = bundle.vocabulary.symbols(bundle.langs)
    return {
        **manifest,
        "updates": 0,
        "dev_bleu": None,
        "recurrent_layers": 0,
        **dimensions._asdict(),
        "source_symbols": len(symbols.source),
        "target_symbols": len(symbols.target),
    }
