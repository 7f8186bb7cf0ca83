"""Describing an endpoint, and translating with it.

Its jobs only wait for a server. So they take no GPU, and run where Snakemake does, as a cluster's
nodes often reach no other machine.
"""

from mtadapt.config.schema.endpoints import Endpoint
from mtadapt.encoding.symbols import ENDPOINT
from mtadapt.stages.kinds import ModelSpec, VocabularySpec
from mtadapt.stages.models import BacktranslateSpec, DecodeSpec
from mtadapt.store.specs import Content, Spec, Stage


class DescribeEndpointSpec(ModelSpec, VocabularySpec):
    stage = Stage("endpoint", "bundle.json", "models.endpoints.describe_endpoint")
    content = Content(ENDPOINT)
    method: str | None = "utf8"
    endpoint: Endpoint


class AskForTestSpec(DecodeSpec):
    stage = Stage("ask_for_test", "translation.json", "models.endpoints.ask_for_test")
    cost = Spec.cost


class AskForCorpusSpec(BacktranslateSpec):
    stage = Stage("ask_for_corpus", "corpus.json", "models.endpoints.ask_for_corpus")
    cost = Spec.cost
