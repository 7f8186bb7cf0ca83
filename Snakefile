# Domain adaptation of neural machine translation. README.md says how to run it.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).resolve()
sys.path.insert(0, str(ROOT / "workflow" / "scripts"))

from mtadapt.wiring import patches

if workflow.remote_exec:
    from mtadapt.wiring.queued import QueuedWiring

    wiring = QueuedWiring()

    pathvars:
        results=wiring.run.results,

else:
    from mtadapt.wiring.planned import PlannedWiring, checked

    if Path("config.yaml").exists():

        configfile: checked("config.yaml")

    wiring = PlannedWiring(config, Path(workflow.pathvars.apply("<results>")), workflow)

    onerror:
        wiring.list_errors()

    onsuccess:
        wiring.list_warnings()


patches.start(workflow, wiring.requests)


include: "rules/common.smk"
include: "rules/templates.smk"
include: "rules/sources.smk"
include: "rules/aligning.smk"
include: "rules/corpora.smk"
include: "rules/encoding.smk"
include: "rules/models.smk"
include: "rules/endpoints.smk"
include: "rules/ranking.smk"
include: "rules/retrieval.smk"
include: "rules/audit.smk"
include: "rules/results.smk"
include: "rules/sweeps.smk"
include: "rules/cluster.smk"


rule all:
    default_target: True
    input:
        wiring.tables(),
