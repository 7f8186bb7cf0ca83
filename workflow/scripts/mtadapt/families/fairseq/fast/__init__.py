"""The fast path: fairseq's own results in fewer operations, for small models on a CPU."""
