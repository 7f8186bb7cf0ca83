"""Steps that score, audit and report."""
