"""Word documents, with a segment for each paragraph. A line number is a paragraph's."""

from collections.abc import Iterator
from zipfile import BadZipFile

import docx
from docx.text.paragraph import Paragraph

from mtadapt.corpora.corpus import UNNAMED, Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import whole_zip
from mtadapt.errors import UserError

# Word stores a text box twice, the second time as a fallback.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_HIDDEN = "w:rPr/w:vanish[not(@w:val = '0' or @w:val = 'false' or @w:val = 'off')]"
_RUNS = f".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or {_HIDDEN})]"


def read(source: Source) -> Iterator[Segment]:
    """As the document reads with its tracked changes accepted, tables and text boxes included."""
    (file,) = source.paths
    try:
        document = docx.Document(whole_zip(file))
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise UserError(f"{file} is no whole docx document ({error}). Save it again.") from error
    for number, element in enumerate(document.element.body.xpath(_PARAGRAPHS), 1):
        runs = (run for run in element.xpath(_RUNS) if next(run.iterancestors("{*}p")) is element)
        text = "".join(run.text for run in runs)
        style = Paragraph(element, document).style if element.style else None
        is_heading = bool(style and (style.name or "").lower().startswith("heading"))
        yield Segment((text,), number, f"{UNNAMED}1", heading=is_heading and bool(text.strip()))
