"""A bundle: the folder that holds a model of any family, and all that it needs to translate."""

import json
import shutil
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Self, cast

from mtadapt.config.families import Declaration, declaration_of
from mtadapt.config.schema.decoding import Precision
from mtadapt.corpora.typography import Typography
from mtadapt.device import CPU, Device
from mtadapt.encoding.framing import Framing
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.installation import DEFAULT_FAMILY
from mtadapt.models.protocols import CopiesWeights, EncodingModel, Family, Model
from mtadapt.store.files import read_manifest

if TYPE_CHECKING:
    from mtadapt.encoding.subwords.chat import ChatPieces

MANIFEST, CHECKPOINT, BASE = "bundle.json", "model.pt", "base"


def family_named(name: str) -> Family:
    """Import a family on demand, as a toolkit takes seconds to import and may be missing."""
    declaration_of(name).require_toolkit()
    return cast(Family, import_module(f"mtadapt.families.{name}.family").FAMILY)


class Bundle:
    def __init__(self, folder: Path, langs: Sequence[str], family: str, threads: int = 1) -> None:
        self.folder, self.langs, self.family_name, self.threads = folder, langs, family, threads
        self.vocabulary = Vocabulary(folder, threads)
        self.slots: list[int] | None = None
        """The tags and separators that a pretrained model has learnt. None stands for all."""
        self.typography = Typography()
        """That of its training text. It is unknown for a model that was trained elsewhere."""
        self.checkpoint = folder / CHECKPOINT
        self.base = folder / BASE
        """The weights that adapters change. Only a first ancestor or an export has them."""
        self.converted = folder / "ctranslate2"
        self.converted_int8 = folder / "ctranslate2-int8"
        self.converted_encoder = folder / "ctranslate2-encoder"

    @classmethod
    def open(cls, folder: Path, threads: int = 1) -> Self:
        manifest = read_manifest(folder / MANIFEST)
        bundle = cls(folder, manifest["langs"], manifest.get("family", DEFAULT_FAMILY), threads)
        bundle.slots = manifest.get("slots")
        bundle.typography = Typography(**manifest.get("typography", {}))
        return bundle

    def framing(self) -> Framing:
        return Framing(self.vocabulary, self.langs, self.slots)

    @property
    def chat(self) -> "ChatPieces | None":
        """The tokeniser of a language model."""
        return self.vocabulary[self.langs[0]].chat

    @property
    def is_converted(self) -> bool:
        """Whether it has weights for CTranslate2. An export has them in only one precision."""
        return any((each / "model.bin").exists() for each in (self.converted, self.converted_int8))

    def megabytes(self, precision: Precision | None = None) -> float:
        """Give the size of the weights that translate in this precision."""
        wanted = [self.converted_int8] if precision == "int8" else []
        converted = (folder / "model.bin" for folder in (*wanted, self.converted))
        weights = next(filter(Path.exists, converted), self.checkpoint)
        return weights.stat().st_size / 1e6

    @property
    def is_adapter(self) -> bool:
        """Whether it holds only a change to its base, and so is converted when it is opened."""
        has_weights = self.converted.exists() or self.base.exists()
        return self.declaration.stores_adapters and not has_weights

    @property
    def breaks_off(self) -> bool:
        """Whether the model is known to stop short on long sentences, as T5 and its kin do."""
        if self.chat:
            return False
        configs = (folder / "config.json" for folder in (self.converted, self.converted_int8))
        config = next(filter(Path.exists, configs), None)
        # Only their conversion sets this. Unlike a manifest, it tells in bundles of any release.
        return bool(config and json.loads(config.read_bytes()).get("layer_norm_epsilon"))

    @property
    def overflows_float16(self) -> bool:
        """Whether some of the model's states are known to be too large for it, as T5's are."""
        return self.breaks_off or bool(self.chat and self.chat.model_type.startswith("gemma3"))

    @property
    def family(self) -> Family:
        return family_named(self.family_name)

    @property
    def declaration(self) -> Declaration:
        return declaration_of(self.family_name)

    def load(self, device: Device = CPU) -> Model:
        """Read the checkpoint onto the device, or onto the CPU if torch cannot use its cards."""
        family = self.family
        import torch  # noqa: PLC0415

        from mtadapt.models.torch_device import start_torch  # noqa: PLC0415

        symbols = self.vocabulary.symbols(self.langs)
        # Building a network draws random weights, which must not disturb a host's own draws.
        with torch.random.fork_rng(devices=[]):
            return family.load(self.checkpoint, symbols, start_torch(device))

    def load_encoder(self, device: Device = CPU) -> EncodingModel:
        """A plan cannot tell that a pretrained model is decoder-only, so this does."""
        if not self.declaration.has_encoder:
            raise UserError(
                "A decoder-only model has no encoder to compare sentences with. Beside `priming` "
                "or `adapt`'s other keys, give `retriever: fuzzy`."
            )
        return cast(EncodingModel, self.load(device))

    def copy_weights(self, destination: Path) -> None:
        """Copy the checkpoint for an export, with any base but no optimiser's state."""
        if self.declaration.passes_on_optimizer or self.declaration.stores_adapters:
            cast(CopiesWeights, self.family).copy_weights(self.checkpoint, destination)
        else:
            shutil.copyfile(self.checkpoint, destination)
