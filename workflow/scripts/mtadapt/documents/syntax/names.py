"""The names that a format puts in a passage's `syntax`, beside gettext's own flags.

A flag such as `c-format`, `no-c-format` or `markdown-text` is passed as it is, and one that says
nothing about syntax is ignored. What a passage does not declare is recognised where it is clear.
"""

PROSE = "prose"
"""Text whose markup its format has parsed already, as a page's, so that `&` and `*` are text."""
HTML = "safe-html"
MARKDOWN = "markdown-text"
RESTRUCTURED_TEXT = "rst-text"
ICU = "icu-message-format"
PHRASE = "phrase-tags"
ACCESS_KEYS = "access-keys"
"""The file marks access keys with `_`, so `or_der` in a label is no identifier."""
WRAPPED_AT = "wrapped-at:"
"""With a width after it. Every line's end within a paragraph stands for a space."""
LITERAL = "literal"
"""Nothing is a placeholder, and only the layout stays."""
