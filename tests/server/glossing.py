"""A stand-in model that knows a few words of French, for the tests of the server's clients."""

import re

from served import StandInSystem

_FRENCH = {
    "The": "La",
    "the": "la",
    "red": "rouge",
    "car": "voiture",
    "house": "maison",
    "Open": "Ouvrez",
    "is": "est",
    "here": "ici",
    "Take": "Prenez",
    "of": "de",
    "5": "6",
}


def glossed(text):
    """It gets the number 5 wrong, which raises a flag."""
    return re.sub(r"\w+", lambda word: _FRENCH.get(word[0], word[0]), text)


def glosser(folder, langs=("en", "fr"), behaviour=glossed, **options):
    return StandInSystem(folder, behaviour, langs, **options)
