"""A stand-in model that changes every word, and still tells the aligner which answers which."""

import numpy as np

from stand_in_models import stand_in


def in_capitals(behaviour=str.upper, langs=("en", "fr")):
    translator = stand_in(behaviour, langs)
    spell = translator.engine.framing.decode

    def piece_scores(pairs):
        for source, target in pairs:
            words = {spell([id_]).lower() for id_ in source}
            yield np.array([*(-0.1 if spell([id_]).lower() in words else -9 for id_ in target), 0])

    translator.engine.piece_scores = lambda pairs: list(piece_scores(pairs))
    return translator
