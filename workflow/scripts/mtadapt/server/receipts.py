"""Telling a client that what it sent was not learnt."""

from mtadapt.corrections.system import Receipt
from mtadapt.errors import UserError


def require_taken(*receipts: Receipt) -> int:
    """Return how many corrections or terms are now in force. None at all is no success."""
    taken = sum(len(receipt.new) + receipt.known for receipt in receipts)
    if not taken:
        reasons = dict.fromkeys(reason for receipt in receipts for reason in +receipt.left_out)
        raise UserError(f"Not learnt: {', '.join(reasons) or 'there was nothing in it'}.")
    return taken
