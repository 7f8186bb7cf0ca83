"""Typographic marks, which some models only ever saw in their ASCII form, as NLLB did."""

ASCII_MARKS = {
    **dict.fromkeys("‘’‚‛ʼ‹›", "'"),
    **dict.fromkeys("“”„‟«»「」『』", '"'),
    **dict.fromkeys("\u2010\u2011\u2012–", "-"),
    # Without spaces, a long dash would join its neighbours into one word.
    **dict.fromkeys("—\u2015", " - "),
}
"""The minus sign and the primes are not here, as they carry a value that must come back."""
