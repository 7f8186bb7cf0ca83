"""From cleaned text to a system's binarised training data."""

from collections.abc import Sequence

from mtadapt.encoding.prompts.templates import StatedPrompt
from mtadapt.encoding.tags import Tagging
from mtadapt.stages.kinds import (
    CorpusInput,
    MixtureInput,
    MixtureSpec,
    VocabularyInput,
    VocabularySpec,
)
from mtadapt.stages.sources import FetchModelSpec
from mtadapt.store.artefacts import Artefact, File
from mtadapt.store.files import Json
from mtadapt.store.specs import Cost, OffIfEmpty, Spec, Stage


class LearnVocabularySpec(VocabularySpec):
    stage = Stage("vocabulary", "vocabulary.json", "corpora.encoding.learn_vocabulary")
    cost = Cost("corpora", 6000, 0.2, 120)
    corpora: Sequence[CorpusInput]
    size: int
    sample: int

    def distrusts(self, manifest: Json, has_checksums: bool) -> bool:
        """The first release's BPE lost joiners and marks. Without them, it comes out the same."""
        return self.method == "bpe" and not has_checksums


class ImportVocabularySpec(VocabularySpec):
    stage = Stage("import_vocabulary", "vocabulary.json", "corpora.encoding.import_vocabulary")
    dictionary: Sequence[File]
    sentencepiece: Sequence[File] = ()
    bpe_codes: Sequence[File] = ()


class ImportTokeniserSpec(VocabularySpec):
    stage = Stage("import_tokeniser", "vocabulary.json", "models.pretrained.import_tokeniser")
    method: str | None = "pretrained"
    separate: Sequence[str]
    """The source and the target language."""
    files: Artefact[FetchModelSpec]
    prompt: StatedPrompt
    language_tokens: OffIfEmpty[dict[str, str] | None] = None
    revision: int | None = None
    """Set only where an earlier release stored wrong control tokens under the same key."""


class ExtendVocabularySpec(VocabularySpec):
    stage = Stage("extend_vocabulary", "vocabulary.json", "corpora.encoding.extend_vocabulary")
    cost = Cost("corpora")
    unordered = ("corpora",)
    method: str | None = "pretrained"
    separate: Sequence[str]
    vocabulary: VocabularyInput
    corpora: Sequence[CorpusInput]


class CutVocabularySpec(VocabularySpec):
    stage = Stage("cut_vocabulary", "vocabulary.json", "models.students.cut_vocabulary")
    cost = Cost("corpora")
    unordered = ("corpora",)
    method: str | None = "pretrained"
    separate: Sequence[str]
    vocabulary: VocabularyInput
    tokeniser: VocabularyInput
    """The first ancestor's, which names the pieces of its prompt."""
    corpora: Sequence[CorpusInput]


class EncodeSpec(Spec):
    stage = Stage("encode", "encoded.json", "corpora.encoding.encode")
    cost = Cost("corpus", 1500, 0, 60)
    is_reusable = True
    corpus: CorpusInput
    vocabulary: VocabularyInput


class TagSpec(MixtureSpec):
    """It only notes each part's tags. `Framing` adds them as batches are made."""

    stage = Stage("tag", "mixture.json", "corpora.encoding.tag")
    cost = Cost("parts", 1000, 1)
    parts: Sequence[Artefact[EncodeSpec]]
    taggings: Sequence[Tagging]
    weights: Sequence[float] | None


class SpellSpec(Spec):
    stage = Stage("spell", "spelt.json", "corpora.encoding.spell")
    cost = Cost("mixture", 1000, 8, 1500)
    mixture: MixtureInput
    vocabulary: VocabularyInput
    langs: Sequence[str]
    tags: Sequence[str]
