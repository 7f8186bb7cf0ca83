"""From a config to a graph of keyed artefacts. Imports nothing heavy."""
