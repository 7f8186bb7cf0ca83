"""A stored vocabulary: one subword model for all languages, or a folder with one for each."""

import shutil
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from mtadapt.encoding.subwords.pretrained import Additions
from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.encoding.symbols import Symbols
from mtadapt.store.files import atomic_path


class Vocabulary:
    def __init__(self, folder: Path, threads: int = 1, more: Additions | None = None) -> None:
        """`more` are characters that a pretrained vocabulary takes beyond its own."""
        self._folder = folder
        self._open = cache(partial(Subwords, threads=threads, more=more))
        # Framing asks for each sentence, which must not cost a look at the disk.
        self._of_language = cache(self._find)

    def __getitem__(self, lang: str) -> Subwords:
        return self._of_language(lang)

    def _find(self, lang: str) -> Subwords:
        separate = self._folder / lang
        return self._open(separate if separate.is_dir() else self._folder)

    def symbols(self, langs: Sequence[str]) -> Symbols:
        return Symbols(*(self[lang].symbols for lang in langs))

    def copy_to(self, folder: Path, langs: Sequence[str]) -> None:
        """With fairseq's dictionaries."""
        for lang in langs:
            for path in self[lang].files:
                with atomic_path(folder / path.relative_to(self._folder)) as scratch:
                    shutil.copyfile(path, scratch)
            self[lang].write_dictionary(folder / f"dict.{lang}.txt")
