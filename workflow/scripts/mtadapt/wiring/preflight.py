"""What a job would refuse, said now and not after hours of cleaning."""

import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from mtadapt.config.families import declaration_of
from mtadapt.errors import UserError
from mtadapt.installation import ROOT, SENTENCE_MODELS_ARE_MISSING
from mtadapt.plan.plan import Plan
from mtadapt.stages.aligning import ComparingSpec
from mtadapt.stages.endpoints import DescribeEndpointSpec
from mtadapt.stages.kinds import ModelSpec
from mtadapt.stages.models import BacktranslateSpec, DecodeSpec, MeasureSpec
from mtadapt.stages.results import CometSpec
from mtadapt.stages.retrieval import EmbedSentencesSpec
from mtadapt.store.specs import Spec


def require_packages(spec: Spec) -> None:
    """Raise an error that names the install line, if the job needs what is not installed."""
    if isinstance(spec, ModelSpec | MeasureSpec):
        declaration_of(spec.family).require_toolkit()
    if isinstance(spec, CometSpec) and not shutil.which(Path(spec.python).expanduser()):
        raise UserError(
            f"COMET needs an environment of its own, but there is no {spec.python}. Run:\n"
            f"  {sys.executable} -m venv .comet\n"
            f"  .comet/bin/pip install -r {ROOT / 'envs' / 'requirements-comet.txt'}"
        )
    embeds = isinstance(spec, EmbedSentencesSpec | ComparingSpec)
    if embeds and not find_spec("sentence_transformers"):
        raise UserError(SENTENCE_MODELS_ARE_MISSING)


def doubt_about(spec: Spec, has_gpus: bool) -> str | None:
    """Say what will probably stop a job. Only the job can be sure."""
    if not isinstance(spec, DecodeSpec | BacktranslateSpec):
        return None
    model, precision = spec.models[0].spec, spec.decoding.precision
    variable = model.endpoint.key_variable if isinstance(model, DescribeEndpointSpec) else None
    if variable and not os.environ.get(variable):
        return f"${variable} is not set, and an endpoint takes its key from it."
    if precision in ("float16", "bfloat16") and len(spec.models) == 1 and not has_gpus:
        return (
            f"`decode.precision` is {precision}, but there is no GPU, and CTranslate2 cannot "
            "compute that on a CPU. Set float32 or int8."
        )
    return None


def refuse_replacing_input(plan: Plan, target: Path) -> None:
    """A target's link takes the place of any file that lies at its path."""
    if target.is_symlink() or not target.is_file():
        return
    read = (file.path.resolve() for artefact in plan.store for file in artefact.raw_files())
    if target.resolve() in read:
        raise UserError(
            f"{target} is a file that the config reads, and also a target, which would "
            f"replace it. Move it out of {plan.results}, and correct the config."
        )


def check_training(plan: Plan) -> None:
    """Let each family refuse settings now, as one that is off is in no key and reaches no job."""
    for system in plan.trained.values():
        check = declaration_of(system.family).check_training
        if check and system.is_trained_here:
            try:
                check(system.architecture, system.training)
            except UserError as error:
                raise UserError(f"systems.{system.name}.{error}") from None
