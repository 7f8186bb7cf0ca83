"""Only mtadapt's own jobs and commands tune their process."""

import subprocess
import sys

PROGRAM = """
import ctypes, logging, os, sys
import torch
import mtadapt
from mtadapt.device import Device, tune_process
from mtadapt.models.torch_device import start_torch

class Heap(ctypes.Structure):
    size = ctypes.c_size_t
    _fields_ = [("before", size * 3), ("mapped", size), ("after", size * 6)]

libc = ctypes.CDLL(None)
libc.mallinfo2.restype = Heap

def maps_large_blocks():
    before = libc.mallinfo2().mapped
    block = torch.empty(1 << 29, dtype=torch.uint8)  # Never touched, so it takes no memory.
    return libc.mallinfo2().mapped > before

def state():
    return {
        "threads": torch.get_num_threads(),
        "denormals": torch.tensor(1e-40).mul(2).item() > 0,
        "allocator": maps_large_blocks(),
        "environment": dict(os.environ),
        "logging": (logging.root.level, list(logging.root.handlers)),
        "random": torch.get_rng_state().tolist(),
        "cuda": (torch.cuda.is_available, torch.backends.cuda.cudnn_sdp_enabled()),
    }

def print_changes():
    print(*(name for name, value in state().items() if value != before[name]))

torch.set_num_threads(3)
for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.pop(name, None)
before = state()
for folder in sys.argv[1:]:
    mtadapt.load(folder).translate("The dog sleeps.")
print_changes()
start_torch(tune_process(Device()))
print_changes()
"""


def test_loading_and_translating_leave_the_host_as_it_was(project):
    project.tiny(systems={"pair": {"members": ["mine", "mine"]}})
    folders = [project / "converted", project / "in_torch"]
    for system, folder in zip(("mine", "pair"), folders, strict=True):
        project.build(f"translations/{system}/exam.txt")
        project.export(system, folder)
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM, *folders], text=True)
    after_loading, after_tuning = printed.splitlines()
    assert after_loading == ""
    assert after_tuning == "threads denormals allocator environment"
