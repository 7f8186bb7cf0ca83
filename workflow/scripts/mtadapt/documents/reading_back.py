"""Having a format write its file, and letting it out only once it has been read back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mtadapt.documents.checks.files import Breach, Versions, breaches_in
from mtadapt.documents.formats import names
from mtadapt.documents.outcomes import Outcome, Translate
from mtadapt.errors import UserError
from mtadapt.translator.flags import Flag
from mtadapt.translator.markup.inline import Code, Passage, read_aloud

MOST_WRITINGS = 20
"""A block that is added or lost hides what is wrong after it, until the file is written again."""


def written_and_checked(
    format_: names.DocumentFormat, document: names.Document, translate: Translate
) -> tuple[bytes, list[tuple[Passage, Outcome]]]:
    """Return the translated file, and what became of each passage.

    A segment that breaks the file is left untranslated. If that does not mend it, it is refused.
    """
    write, record = names.translator_of(format_), _Record(translate)
    content = write(document, record.first)
    unwritable = [Breach(problem, [place]) for place, problem in document.unwritable.items()]
    record.leave_untranslated(unwritable)
    for _ in range(MOST_WRITINGS):
        by_people = {outcome.text for _, outcome in record.outcomes if outcome.is_verbatim}
        versions = Versions(document.content, content, by_people, document.options.fuzzy)
        breaches = breaches_in(format_, versions)
        if not breaches:
            return content, record.outcomes
        if not record.leave_untranslated(breaches):
            break
        content = write(replace(document, skipped=Counter()), record.again)
    problem, places = breaches[0]
    raise UserError(
        f"{', '.join([document.name, *places[:1]])}: {problem}, so nothing was written. "
        "If the file is sound there, that is a fault of mtadapt: please report it."
    )


class _Record:
    """Keeps a file's outcomes, so that it can be written again without the model."""

    def __init__(self, translate: Translate) -> None:
        self._translate, self._position = translate, 0
        self.outcomes: list[tuple[Passage, Outcome]] = []

    def first(self, passages: Sequence[Passage]) -> list[Outcome]:
        outcomes = self._translate(passages)
        self.outcomes += zip(passages, outcomes, strict=True)
        return outcomes

    def again(self, passages: Sequence[Passage]) -> list[Outcome]:
        """A format knows its codes by identity, and has made new ones."""
        start, self._position = self._position, self._position + len(passages)
        outcomes = []
        for new, (old, outcome) in zip(
            passages, self.outcomes[start : self._position], strict=True
        ):
            codes = dict(zip(old.pieces, new.pieces, strict=True))
            pieces = [codes.get(p, p) if isinstance(p, Code) else p for p in outcome.pieces]
            outcomes.append(outcome._replace(pieces=pieces))
        return outcomes

    def leave_untranslated(self, breaches: Sequence[Breach]) -> bool:
        """Give up the translations at these places, and tell whether there was any."""
        problems = {place: breach.problem for breach in breaches for place in breach.places}
        has_changed, self._position = False, 0
        for number, (passage, outcome) in enumerate(self.outcomes):
            if passage.place in problems and outcome.origin != "untranslated":
                detail = f"with its translation, {problems[passage.place]}"
                flag = Flag(passage.place, "untranslated", detail, read_aloud(passage.pieces), "")
                left = Outcome(passage.pieces, "untranslated", False, outcome.match, 0.0, [flag])
                self.outcomes[number], has_changed = (passage, left), True
        return has_changed
