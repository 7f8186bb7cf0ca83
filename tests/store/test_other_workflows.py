"""Other workflows keep their locks, and Snakemake's checks on their outputs."""

from base64 import urlsafe_b64encode

from forked import run_snakemake
from projects import CHECKOUT

TABLE = "results/tables/mine.tsv"
LOCKS = ".snakemake/locks"
MODULE = f'''configfile: "config.yaml"
module adapt:
    snakefile: "{CHECKOUT / "Snakefile"}"
    config: config
use rule * from adapt
rule copy:
    input: "{TABLE}"
    output: "{{target}}.copy"
    wildcard_constraints: target="one"
    shell: "cp {{input}} {{output}}"
'''


def locks(project):
    return {path.name: path.read_text() for path in (project / LOCKS).iterdir()}


def test_only_a_real_run_drops_locks_and_only_those_of_our_dead_runs(stored):
    stored.write(f"{LOCKS}/0.output.lock", "aligned/sample.bam\n")
    foreign = locks(stored)
    run_snakemake(stored.configure(decode={"beam": 2}), TABLE, kill_at=1)
    before = locks(stored)
    assert len(before) == 3
    run_snakemake(stored, TABLE, "-n")
    assert locks(stored) == before
    run_snakemake(stored, TABLE)
    assert locks(stored) == foreign


def test_a_foreign_lock_on_our_file_holds_until_it_is_unlocked(stored):
    stored.write(f"{LOCKS}/0.output.lock", "notes.en\n")
    assert "cannot be locked" in run_snakemake(stored, TABLE, fails=True)
    run_snakemake(stored, TABLE, "--unlock")
    run_snakemake(stored, TABLE)


def mark_as_incomplete(project, name):
    project.write(f".snakemake/incomplete/{urlsafe_b64encode(name.encode()).decode()}", "{}")


def test_a_module_needs_no_option_and_its_users_rules_stay_checked(stored):
    def run(**options):
        return run_snakemake(stored, "one.copy", snakefile="Snakefile", **options)

    stored.write("Snakefile", MODULE)
    stored.configure(decode={"beam": 2})
    run()
    for manifest in stored.folder.glob("results/store/train/*/bundle.json"):
        mark_as_incomplete(stored, str(manifest.relative_to(stored.folder)))
    # This changes the command of each job that decodes.
    stored.configure(resources={"gpus": 0})
    assert "Nothing to be done" in run()
    stored.write("Snakefile", MODULE.replace("cp ", "cp -L "))
    assert "ode has changed" in run()
    mark_as_incomplete(stored, "one.copy")
    assert "incomplete" in run(fails=True)
