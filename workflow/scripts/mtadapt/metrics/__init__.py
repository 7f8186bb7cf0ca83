"""Translation quality."""

SIGNIFICANT = 0.05
"""A p-value under this tells a difference from chance."""
BY_SACREBLEU = ("bleu", "chrf", "ter", "tokenised_bleu")
