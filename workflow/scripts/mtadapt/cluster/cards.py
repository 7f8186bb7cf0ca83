"""The NVIDIA cards of this machine, as the driver lists them, and sharing them between jobs."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from mtadapt.store import locks

VISIBLE = "CUDA_VISIBLE_DEVICES"


class Card(NamedTuple):
    uuid: str
    name: str
    driver: str


def installed_cards() -> list[Card]:
    """This starts no CUDA, which reads its list of visible cards only once."""
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid,name,driver_version", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True, check=False)
    lines = [] if answer.returncode else answer.stdout.splitlines()
    return [Card(*line.split(", ")) for line in lines]


@contextmanager
def reserving_cards(wanted: int, seats: Path) -> Iterator[None]:
    """Show this process only the cards that the fewest other jobs use. `seats` has their locks."""
    if not wanted:
        cards = []
    elif VISIBLE in os.environ:
        cards = list(dict.fromkeys(filter(None, os.environ[VISIBLE].split(","))))
    else:
        cards = [card.uuid for card in installed_cards()]
    with ExitStack() as held:
        taken: list[str] = []
        places = ((card, seat) for seat in count() for card in cards)
        while wanted < len(cards) and len(taken) < wanted:
            card, seat = next(places)
            place = seats / f"{card.replace('/', '-')}.{seat}"
            if card not in taken and held.enter_context(locks.alone_in(place)):
                taken.append(card)
        if taken or not wanted:
            os.environ[VISIBLE] = ",".join(taken)
        yield
