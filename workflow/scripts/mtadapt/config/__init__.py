"""From YAML to checked recipes. Imports nothing heavy."""
