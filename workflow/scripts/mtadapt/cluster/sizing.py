"""Memory and time to ask for. These are generous estimates, not measurements at full size."""

from math import ceil

from mtadapt.config.families import declaration_of, family_of_files
from mtadapt.stages.encoding import LearnVocabularySpec
from mtadapt.stages.endpoints import DescribeEndpointSpec
from mtadapt.stages.kinds import ModelSpec, ShardSpec
from mtadapt.stages.models import ImportPretrainedSpec, ShrinkSpec, TrainSpec
from mtadapt.stages.retrieval import SearchSpec
from mtadapt.stages.sweeps import TakeModelSpec
from mtadapt.store.artefacts import Artefact, RawFile, StoredFile
from mtadapt.store.model_files import FILES
from mtadapt.store.specs import Spec

# What one GPU sustains, in operations a minute: about a quarter of a V100's mixed-precision peak.
GPU_OPERATIONS = 25e12 * 60
CPU_OPERATIONS = 25e9 * 60
# Small models are bound by Python instead.
MOST_UPDATES_A_MINUTE = 300
USUAL_PIECES = 32_000
# Until the model has been fetched
USUAL_PRETRAINED_PARAMETERS = 200e6
BYTES_PER_PARAMETER = 40
BYTES_PER_LOADED_PARAMETER = 16
# Of a language model, for each byte of its 16-bit weights. A CPU trains and validates in float32.
LANGUAGE_MODEL_SHARE_ON_GPU, LANGUAGE_MODEL_SHARE_ON_CPU = 2, 5
LEAST_MINUTES = 15
# Beside several workers, the step and torchrun each hold torch.
LAUNCHERS_MB = 1500


def memory_mb(spec: Spec, gpus: int, nodes: int = 1) -> int:
    """For each node, which has this many GPUs."""
    needed = spec.cost.megabytes + spec.cost.megabytes_per_input_mb * _input_mb(spec)
    if isinstance(spec, ImportPretrainedSpec) and language_model_mb(spec):
        return ceil(spec.cost.megabytes + 2 * language_model_mb(spec))
    share = LANGUAGE_MODEL_SHARE_ON_GPU if gpus else LANGUAGE_MODEL_SHARE_ON_CPU
    # A checkpoint is loaded whole, with its optimiser state.
    for model in spec.inputs().get("model", []):
        assert isinstance(model, Artefact)
        loaded = parameters(model.spec) * BYTES_PER_LOADED_PARAMETER / 1e6
        needed += share * language_model_mb(model.spec) or loaded
    if isinstance(spec, TrainSpec):
        # Each worker holds the model and the index of the data.
        trained = share * language_model_mb(spec) or parameters(spec) * BYTES_PER_PARAMETER / 1e6
        needed = (needed + trained) * max(gpus, 1)
        needed += LAUNCHERS_MB if max(gpus, nodes) > 1 else 0
    return ceil(needed)


def minutes(spec: Spec, gpus: int) -> int:
    return ceil(LEAST_MINUTES + working_minutes(spec, gpus))


def working_minutes(spec: Spec, gpus: int) -> float:
    input_gb = _input_mb(spec) / 1000 / (spec.shards if isinstance(spec, ShardSpec) else 1)
    needed = spec.cost.minutes_per_input_gb * input_gb
    if isinstance(spec, TrainSpec):
        computing = training_operations(spec) / (gpus * GPU_OPERATIONS or CPU_OPERATIONS)
        needed += max(computing, spec.training.max_updates / MOST_UPDATES_A_MINUTE)
    if isinstance(spec, SearchSpec):
        # Each float of a query meets that float of every line. A width of 1,024 is assumed.
        products = _input_mb(spec) * _input_mb(spec, "queries") * (1e6 / 4) ** 2 / 1024
        needed += 2 * products / (GPU_OPERATIONS / 5 if gpus else CPU_OPERATIONS)
    return needed


def stored_bytes(spec: TrainSpec) -> float:
    """Two checkpoints with Adam's moments, and the converted models."""
    # An adapter has about a hundredth of its base's weights.
    return parameters(spec) * (2 * 12 + 4 + 1) / (100 if language_model_mb(spec) else 1)


def training_operations(spec: TrainSpec) -> float:
    """If it runs to its last update."""
    training = spec.training
    tokens = training.batch_tokens * training.batches_per_update * training.max_updates
    return 6 * parameters(spec) * tokens


def parameters(spec: ModelSpec) -> float:
    if isinstance(spec, TakeModelSpec):
        return parameters(spec.candidates[0].spec)
    if isinstance(spec, ShrinkSpec):
        return parameters(spec.parent.spec)
    if isinstance(spec, DescribeEndpointSpec):
        return 0
    if not isinstance(spec, TrainSpec):
        if megabytes := language_model_mb(spec):
            return megabytes * 1e6 / 2
        # At most: the file may hold an optimiser's state too.
        return _input_mb(spec) * 1e6 / 4 or USUAL_PRETRAINED_PARAMETERS
    size = spec.architecture
    if not size:
        assert spec.parent
        return parameters(spec.parent.artefact.spec)
    width, layers = size.width, size.encoder_layers + size.decoder_layers
    attentions, vocabulary = layers + size.decoder_layers, spec.vocabulary.spec
    pieces = vocabulary.size if isinstance(vocabulary, LearnVocabularySpec) else USUAL_PIECES
    return width * (4 * width * attentions + 2 * size.feed_forward * layers + 2 * pieces)


def language_model_mb(spec: Spec) -> float:
    """The size of its base's files. It is 0 for other models, and until they have been fetched."""
    if isinstance(spec, TakeModelSpec):
        return language_model_mb(spec.candidates[0].spec)
    if isinstance(spec, TrainSpec) and spec.parent:
        return language_model_mb(spec.parent.artefact.spec)
    if not isinstance(spec, ImportPretrainedSpec):
        return 0
    family = declaration_of(family_of_files(spec.files.folder / FILES))
    return _input_mb(spec) if family.stores_adapters else 0


def _input_mb(spec: Spec, roles: str = "") -> float:
    """Inputs that are not made yet count as empty. Snakemake asks again before it submits."""
    files = []
    for role in (roles or spec.cost.sized_by).split():
        for source in spec.inputs().get(role, []):
            if isinstance(source, RawFile | StoredFile):
                files.append(source.path)
            elif isinstance(source, Artefact):
                # A fetched model's files lie in a folder of their own.
                files += [*source.folder.glob("[!.]*"), *source.folder.glob(f"{FILES}/*")]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6
