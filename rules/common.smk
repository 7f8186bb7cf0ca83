from snakemake.settings.types import DeploymentMethod

from mtadapt.plan import targets

ENVIRONMENT = str(ROOT / "envs" / "mtadapt.yaml")
MTADAPT = wiring.run.command(
    in_conda=DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method,
    on_cluster=workflow.remote_exec,
)
ONE_GPU = min(wiring.run.gpus, 1)
FAISS_GPUS = ONE_GPU if wiring.run.has_gpu_faiss else 0

if wiring.max_gpus and "gpu" not in workflow.global_resources:
    workflow.register_resource("gpu", wiring.max_gpus)


wildcard_constraints:
    artefact=r"[\w-]+-[0-9a-f]{12}",
    target=targets.PATTERN,


def reads(*roles):
    """The plan gives each role its files. A key covers their content, so times do not count."""

    def inputs(wildcards):
        files = wiring.inputs(wildcards.artefact)
        every_role = (*roles, "read_through", "earlier_job")
        return {role: ancient(files[role]) for role in every_role if files.get(role)}

    return unpack(inputs)


def link_inputs(wildcards):
    """The wiring forces a link that is stale, so times do not count here either."""
    batch = wiring.made_elsewhere()
    if batch:
        checkpoints.await_files.get(batch=batch)
        wiring.plan_again()
    return {role: ancient(files) for role, files in wiring.link_inputs(wildcards.target).items()}


def command(gpus, nodes=1):
    """A function, so that Snakemake looks for no wildcards in a site's set-up line."""
    layout = f"--gpus {gpus}" + (f" --nodes {nodes}" if nodes > 1 else "")
    return lambda _: f"{MTADAPT} step {layout} {wiring.step_options}"


def urgency(wildcards):
    return wiring.urgency(wildcards.artefact)
