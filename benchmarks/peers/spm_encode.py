"""SentencePiece's `spm_encode`, through its Python call: spm_encode.py MODEL INPUT OUTPUT"""

import sys
from itertools import islice

import sentencepiece

if __name__ == "__main__":
    model = sentencepiece.SentencePieceProcessor(model_file=sys.argv[1], num_threads=1)
    with (
        open(sys.argv[2], encoding="utf-8") as text,
        open(sys.argv[3], "w", encoding="utf-8") as out,
    ):
        while lines := [line.rstrip("\n") for line in islice(text, 10_000)]:
            out.writelines(" ".join(pieces) + "\n" for pieces in model.encode(lines, out_type=str))
