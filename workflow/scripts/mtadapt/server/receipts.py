"""Telling a client that what it sent was not learnt."""

from mtadapt.corrections.screening import BROKEN
from mtadapt.corrections.system import Receipt
from mtadapt.errors import UserError


def require_taken(*receipts: Receipt) -> int:
    """Return how many corrections or terms are now in force. None at all is no success."""
    taken = sum(len(receipt.new) + receipt.known for receipt in receipts)
    if not taken:
        reasons = dict.fromkeys(_with_example(r, why) for r in receipts for why in +r.left_out)
        raise UserError(f"Not learnt: {', '.join(reasons) or 'there was nothing in it'}.")
    return taken


def _with_example(receipt: Receipt, reason: str) -> str:
    """Only a broken placeholder needs showing. A client is not told the names of test sets."""
    return f"{reason}, as in {receipt.examples[reason][0]}" if reason == BROKEN else reason
