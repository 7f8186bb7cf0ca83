"""Translation quality."""

SIGNIFICANT = 0.05
"""A p-value under this tells a difference from chance."""
SMALLEST_P_SHOWN = "0.0001"
BY_SACREBLEU = ("bleu", "chrf", "ter", "tokenised_bleu")
