"""Planning a pretrained model's files and its tokeniser."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mtadapt.config.schema.pretrained import PretrainedRecipe
from mtadapt.config.systems.system import System
from mtadapt.errors import UserError
from mtadapt.plan.corpora.sources import SourcePlanner
from mtadapt.plan.models.stored_tokenisers import corrected
from mtadapt.plan.planner import Planner
from mtadapt.stages.encoding import ImportTokeniserSpec
from mtadapt.stages.sources import FetchModelSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.model_files import CARD, FILES, NAME_ON_THE_HUB, model_files
from mtadapt.store.pins import Pins

_ON_THE_HUB = re.compile(rf"({NAME_ON_THE_HUB.pattern})(?:@([\w./-]+))?", re.ASCII)


@dataclass
class PretrainedPlanner(Planner):
    sources: SourcePlanner

    def files(self, system: System) -> Artefact[FetchModelSpec]:
        """No direction is in the key, so a multilingual model is fetched once."""
        assert system.pretrained
        return self.fetched(system.pretrained.name, f"systems.{system.name}.pretrained")

    def fetched(
        self, name: str, where: str, embeds_sentences: bool = False
    ) -> Artefact[FetchModelSpec]:
        folder = Path(name).expanduser()
        spec = self._in_folder(folder, where) if folder.is_dir() else self.on_the_hub(name, where)
        spec = spec.model_copy(update={"embeds_sentences": embeds_sentences})
        return self.add(re.sub(r"[^A-Za-z0-9_]", "_", spec.stated)[-80:], spec)

    def tokeniser(self, system: System, recipe: PretrainedRecipe) -> Artefact[ImportTokeniserSpec]:
        tokens = recipe.language_tokens
        spec = ImportTokeniserSpec(
            files=self.files(system),
            separate=system.langs,
            prompt=recipe.prompt,
            language_tokens={lang: tokens[lang] for lang in tokens if lang in system.langs},
        )
        return self.add(system.name, corrected(self.store, spec))

    def _in_folder(self, folder: Path, where: str) -> FetchModelSpec:
        paths = [path for path in model_files(folder, where) if path.name != CARD]
        return FetchModelSpec(
            files=[self.sources.file(str(path), where) for path in paths],
            file_names=[str(path.relative_to(folder)) for path in paths],
            stated=str(folder),
            card=str(folder / CARD) if (folder / CARD).exists() else None,
        )

    def on_the_hub(self, stated: str, where: str) -> FetchModelSpec:
        parts = _ON_THE_HUB.fullmatch(stated)
        if not parts:
            raise UserError(
                f"{where}: '{stated}' is neither a folder, counting from {Path.cwd()}, nor a "
                "name on the Hugging Face Hub, which has the form OWNER/MODEL."
            )
        name, revision = parts.groups()
        if not revision:
            self._refuse_missing_folder(name, where)
        if revision and Pins(self.store.root).only_repeats(name, revision):
            revision = None
        return FetchModelSpec(name=name, revision=revision, stated=name, mirror=self.config.mirror)

    def _refuse_missing_folder(self, name: str, where: str) -> None:
        """`models/mine` has the form of a name on the Hub, where it would be a stranger's model."""
        missing = f"{where}: there is no folder {name}, counting from {Path.cwd()}."
        hub = f"If you mean the model of that name on the Hub, write {name}@COMMIT."
        if name in self._copies_of_folders:
            raise UserError(
                f"{missing} This project has read a model from it, so put it back. The store has "
                f"a copy in {self._copies_of_folders[name]}. {hub}"
            )
        has_local_owner = "/" in name and Path(name).parent.is_dir()
        if has_local_owner and not Pins(self.store.root).find(name, None):
            raise UserError(f"{missing} Correct the path. {hub}")

    @cached_property
    def _copies_of_folders(self) -> dict[str, Path]:
        """The latest stored copy of each folder that a model has been read from."""
        copies: dict[str, Path] = {}
        for fetched in self.store.finished(FetchModelSpec):
            if fetched.spec.files:
                copies.setdefault(fetched.spec.stated, fetched.folder / FILES)
        return copies
