"""How a trained model goes on learning from corrections. Only `online` imports torch."""

from mtadapt.installation import LEARNING_VERSION as VERSION

__all__ = ["VERSION"]
