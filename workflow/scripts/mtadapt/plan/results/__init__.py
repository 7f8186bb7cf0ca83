"""Planning translations, scores, tables, the audit and the report."""
