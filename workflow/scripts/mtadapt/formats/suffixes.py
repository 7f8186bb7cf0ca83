"""The suffixes of the formats that are both read as corpora and translated as documents."""

SUFFIXES = {
    "xliff": (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf"),
    "po": (".po", ".pot"),
    "docx": (".docx",),
    "srt": (".srt",),
}
