"""Importing this registers `hybrid_transformer`, so that fairseq can load such a checkpoint."""

from mtadapt.families.fairseq.hybrid.transformer import ARCHITECTURE, HybridTransformer

__all__ = ["ARCHITECTURE", "HybridTransformer"]
