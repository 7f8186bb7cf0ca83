"""Telling that a word may be the plural of a term. Nothing is ever inflected."""

from functools import lru_cache

from mtadapt.languages import standard

# Each is a regular plural's ending, and after a colon that of its singular.
_ENDINGS = {
    "en": "s es ies:y",
    "fr": "s x aux:al aux:ail",
    "es": "s es ces:z ones:ón",
    "pt": "s es ões:ão is:l ns:m",
    "ca": "s es:a os ons:ó",
    "it": "i:o i:e e:a i:a chi:co che:ca i:io",
    "de": "e en n er s",
    "nl": "s en",
    "sv": "ar er r n or:a ar:e",
    "da": "e er r",
    "no": "er r",
    "pl": "y i e y:a i:a e:a a:o",
    "ru": "ы и ы:а и:а и:я и:ь а:о я:е",
    "tr": "lar ler",
}
_WITHOUT_UMLAUTS = str.maketrans("äöü", "aou")
_LEAST_LETTERS, _MOST_LETTERS_ADDED = 3, 3


@lru_cache(maxsize=100_000)
def singulars(word: str, lang: str) -> tuple[str, ...]:
    """What a word in lower case may be the plural of."""
    found = []
    for ending in _ENDINGS.get(standard(lang), "").split():
        plural, _, singular = ending.partition(":")
        if word.endswith(plural):
            found.append(word.removesuffix(plural) + singular)
    if standard(lang) == "de":
        found += [stem.translate(_WITHOUT_UMLAUTS) for stem in (word, *found)]
    return tuple(stem for stem in found if len(stem) >= _LEAST_LETTERS and stem != word)


def may_inflect(word: str, form: str, lang: str) -> bool:
    """Whether `word` is `form` with any short ending, as languages with cases need."""
    stem = form[:-1] if len(form) > _LEAST_LETTERS else form
    has_the_stem = len(stem) >= _LEAST_LETTERS and word.startswith(stem)
    is_near = has_the_stem and len(word) - len(form) <= _MOST_LETTERS_ADDED
    return word == form or is_near or form in singulars(word, lang)
