"""How quick the report is with many systems: to write, to open in Chromium, and to use.

python -m benchmarks.report --systems 20 --lines 3000

The systems' outputs are news references with some of their words replaced.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from benchmarks.inputs import LANGS, STUDIES, build, public_plan, run_step, whole_pairs
from benchmarks.scoring import NEWS
from mtadapt.plan.plan import Plan
from mtadapt.plan.results.report import report
from mtadapt.store.files import Json, write_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror")
    parser.add_argument("--systems", type=int, default=20)
    parser.add_argument("--lines", type=int, default=3000)
    given = parser.parse_args()
    public = public_plan(given.mirror)
    pairs = [pair for name in NEWS[-2:] for pair in whole_pairs(public, name, LANGS)]
    sources, references = zip(*pairs[: given.lines], strict=True)
    with tempfile.TemporaryDirectory() as scratch:
        for work, figure in measure(sources, references, given.systems, Path(scratch)).items():
            print(f"{work}: {figure:.2f}")


def measure(
    sources: tuple[str, ...], references: tuple[str, ...], systems: int, folder: Path
) -> dict[str, float]:
    for lang, lines in zip(LANGS, (sources, references), strict=True):
        write_lines(folder / f"exam.{lang}", lines)
    names = [f"system{number}" for number in range(systems)]
    for name in names:
        write_lines(folder / name, (_spoilt(line, Random(name + line)) for line in references))
    config: Json = {
        "data": "none",
        "direction": "-".join(LANGS),
        "corpora": {"exam": {"path": f"{folder}/exam.{{lang}}", "role": "test"}},
        "systems": {name: {"outputs": {"exam": str(folder / name)}} for name in names},
        "tables": {"all": {"systems": names, "tests": ["exam"]}},
    }
    plan = Plan.load(config, STUDIES, folder)
    build(plan, (job := report(plan)).upstream())
    seconds, page = run_step(plan, job).seconds, job.folder / "report.html"
    return {"seconds to write": seconds, "MB": page.stat().st_size / 1e6} | _in_a_browser(page)


def _spoilt(line: str, random: Random) -> str:
    words = line.split()
    return " ".join(random.choice(words) if random.random() < 0.1 else word for word in words)


def _in_a_browser(page: Path) -> dict[str, float]:
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(flag)
    with webdriver.Chrome(
        options, webdriver.ChromeService(shutil.which("chromedriver"))
    ) as browser:

        def choose(menu: str, index: int) -> None:
            Select(browser.find_element(By.ID, menu)).select_by_index(index)

        actions: dict[str, Callable[[], None]] = {
            "open": lambda: browser.get(page.as_uri()),
            "choose a system": lambda: choose("second", 2),
            "sort by gain": lambda: choose("view", 1),
            "search": lambda: browser.find_element(By.ID, "search").send_keys("pays"),
        }
        times = {}
        for name, action in actions.items():
            start = time.perf_counter()
            action()
            browser.execute_async_script("requestAnimationFrame(arguments[0])")
            times[f"seconds to {name}"] = time.perf_counter() - start
    return times


if __name__ == "__main__":
    main()
