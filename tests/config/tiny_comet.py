"""Run in COMET's environment: saves a tiny random model, and prints its score of three files."""

import sys
from pathlib import Path

import pytorch_lightning
import tokenizers
import torch
import transformers
import yaml
from comet.models import RegressionMetric

folder, *files = map(Path, sys.argv[1:])
sides = [file.read_text().splitlines() for file in files]
pieces = tokenizers.SentencePieceUnigramTokenizer()
special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
pieces.train_from_iterator(sides, 200, False, special, unk_token="<unk>")
transformers.XLMRobertaTokenizerFast(tokenizer_object=pieces._tokenizer).save_pretrained(folder)
sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
config = transformers.XLMRobertaConfig(300, intermediate_size=16, initializer_range=1.0, **sizes)
config.save_pretrained(folder)
torch.manual_seed(0)
model = RegressionMetric(
    pretrained_model=str(folder), hidden_sizes=[8], load_pretrained_weights=False
)
(folder / "checkpoints").mkdir()
stated = dict(model.hparams)
(folder / "hparams.yaml").write_text(yaml.safe_dump(stated))
checkpoint = {
    "state_dict": model.state_dict(),
    "hyper_parameters": stated,
    "pytorch-lightning_version": pytorch_lightning.__version__,
}
torch.save(checkpoint, folder / "checkpoints/model.ckpt")
samples = [{"src": src, "mt": mt, "ref": ref} for src, mt, ref in zip(*sides, strict=True)]
print(model.predict(samples, gpus=0, progress_bar=False, num_workers=1).system_score)
