"""A toy family without a toolkit: each piece becomes the one that most often stood in its place."""

import numpy as np

from mtadapt.models.protocols import Dimensions
from mtadapt.store.files import read_manifest, write_manifest

WIDTH = 8


class WordTable:
    """It is its own learner, model and engine."""

    name, is_int8, fast_parts, width = "word_table", False, (), WIDTH

    def __init__(self, symbols):
        self.counts = np.zeros(tuple(map(len, symbols)))
        self.model, self.parameters = self, self.counts.size

    def update(self, batches):
        for source, target in (pair for batch in batches for pair in batch):
            # From the end, as tags lead the source.
            for place in zip(source[::-1], target[::-1], strict=False):
                self.counts[place] += 1
        return 0.0

    def learning_rate(self):
        return 1.0

    def save(self, state, path, with_optimizer=True):
        write_manifest(path, {"state": state, "counts": self.counts.tolist()})

    def restore(self, path, with_optimizer=True):
        saved = read_manifest(path)
        self.counts = np.array(saved["counts"])
        return saved["state"]

    def embed(self, sources, tags):
        bags = [np.bincount(np.array(ids[tags:]) % WIDTH, minlength=WIDTH) for ids in sources]
        return np.float32(bags / np.linalg.norm(bags, axis=1, keepdims=True))

    def ctranslate2_spec(self, encoder_only=False):
        return None

    def translate(self, sources, decoding, limits):
        return [self.counts[ids].argmax(axis=1).tolist() for ids in sources]

    def continue_prefixes(self, sources, prefixes, decoding, limit):
        return self.translate(sources, decoding, None)

    def piece_scores(self, pairs):
        shares = (self.counts + 0.01) / (self.counts + 0.01).sum(axis=1, keepdims=True)
        return [np.log([*shares[s][:, t].max(axis=0, initial=1e-6), 1]) for s, t in pairs]


class Copier:
    """A "checkpoint" that holds its dictionaries' size, and copies each piece."""

    def __init__(self, path):
        self.sizes, self.shape = [int(path.read_text())] * 2, {}
        self.dimensions = Dimensions(0, 0, WIDTH, 0, 0)

    def save(self, langs, symbols, destination):
        table = WordTable(symbols)
        np.fill_diagonal(table.counts, 0.5)
        table.save({}, destination)


class WordTables:
    packages, install = (), ""

    def learner(self, langs, symbols, shape, training, worker, folder):
        return WordTable(symbols)

    def pretrained(self, path, trusted):
        return Copier(path)

    def load(self, checkpoint, symbols, device):
        (table := WordTable(symbols)).restore(checkpoint)
        return table

    def engine(self, models, fast_path):
        models[0].counts = sum(model.counts for model in models)
        return models[0]

    def count_parameters(self, shape, symbols, options):
        return WordTable(symbols).parameters

    def copy_weights(self, checkpoint, destination):
        destination.write_bytes(checkpoint.read_bytes())


FAMILY = WordTables()
