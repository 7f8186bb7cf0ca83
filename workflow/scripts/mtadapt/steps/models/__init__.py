"""Steps that make a model, or translate with one."""
