from mtadapt.plan import targets
from mtadapt.plan.wiring import Wiring, step_command

STEP = step_command()
ENVIRONMENT = str(ROOT / "envs" / "mtadapt.yaml")

wiring = Wiring(config, ROOT / "studies", Path(workflow.pathvars.apply("<results>")))


wildcard_constraints:
    artefact=r"[\w-]+-[0-9a-f]{12}",
    target=targets.PATTERN,


def upstream(stage):
    """The inputs that the key was made from. Their times are beside the point."""

    def inputs(wildcards):
        will_run = workflow.execution_settings is not None and not workflow.dryrun
        by_role = wiring.inputs(stage, wildcards.artefact, will_run)
        return {role: ancient(paths) for role, paths in by_role.items()}

    return unpack(inputs)
