"""Translating and embedding with CTranslate2, which needs neither torch nor a family."""
