"""The real server in a thread, over stand-in models and with a real log of corrections."""

import threading
from contextlib import contextmanager

from mtadapt.corrections.system import TaughtSystem
from mtadapt.corrections.teaching import Teaching
from mtadapt.server.reloading import Reloading
from mtadapt.server.serving import Server, listening
from projects import wait_until
from stand_in_models import stand_in


class StandInSystem:
    """It takes the options of `stand_in`, and keeps its log in `folder`."""

    def __init__(self, folder, behaviour=str, langs=("en", "fr"), protected=(), **options):
        self._folder, self._protected = folder, protected
        self._options = {"behaviour": behaviour, "langs": langs, **options}
        self.next = None
        """Set it to another, as if the system had been trained again."""

    def successor(self):
        found, self.next = self.next, None
        return found

    def aid_files(self):
        return [*self._options.get("glossaries", ()), *self._options.get("memories", ())]

    def make_protected_sets(self):
        pass

    def taught(self):
        translator = stand_in(**self._options)
        name = "_".join(translator.langs)
        teaching = Teaching(
            description=translator._description,
            base=self._folder,
            name=name,
            log_file=self._folder / f"{name}.corrections.jsonl",
            learnt_root=self._folder / "learnt",
            protected=self._protected,
        )
        return TaughtSystem(translator, teaching)


@contextmanager
def served(*systems, key=None):
    """Yield the server, which has its `address`."""
    server = Server(list(map(Reloading, systems)), 1, key)
    with listening("127.0.0.1", 0, key) as listener:
        server.port = listener.getsockname()[1]
        server.address = f"http://127.0.0.1:{server.port}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield server
        finally:
            server.should_exit = True
            thread.join()
