"""Steps for a language model behind a server."""

from mtadapt.encoding.symbols import ENDPOINT
from mtadapt.stages.endpoints import AskForCorpusSpec, AskForTestSpec, DescribeEndpointSpec
from mtadapt.steps.models.translation import backtranslate, decode
from mtadapt.store.files import Json, write_manifest
from mtadapt.store.jobs import Job


def describe_endpoint(spec: DescribeEndpointSpec, job: Job) -> Json:
    """Write a bundle that has an address in place of weights. It asks the server nothing."""
    write_manifest(job.folder / ENDPOINT, {"endpoint": spec.endpoint.model_dump()})
    return {"family": spec.family, "langs": spec.langs, "parameters": None, "updates": 0}


def ask_for_test(spec: AskForTestSpec, job: Job) -> Json:
    return decode(spec, job)


def ask_for_corpus(spec: AskForCorpusSpec, job: Job) -> Json:
    return backtranslate(spec, job)
