from snakemake.settings.types import DeploymentMethod

from mtadapt.plan import targets

ENVIRONMENT = str(ROOT / "envs" / "mtadapt.yaml")
MTADAPT = wiring.run.command(
    in_conda=DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method,
    on_cluster=workflow.remote_exec,
)

if wiring.max_gpus and "gpu" not in workflow.global_resources:
    workflow.register_resource("gpu", wiring.max_gpus)


wildcard_constraints:
    artefact=r"[\w-]+-[0-9a-f]{12}",
    target=targets.PATTERN,


def upstream(stage):
    """The inputs that the key was made from. Their times are beside the point."""

    def inputs(wildcards):
        by_role = wiring.inputs(stage, wildcards.artefact)
        return {role: ancient(paths) for role, paths in by_role.items()}

    return unpack(inputs)


def step(stage):
    """A function, so that Snakemake looks for no wildcards in a site's set-up line."""
    return lambda _: f"{MTADAPT} step --gpus {wiring.run.gpus_for(stage)} {wiring.step_options}"
