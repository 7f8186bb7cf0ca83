# The environment that jobs run in under `--sdm conda`. The versions are those of requirements.txt.
# mtadapt.post-deploy.sh adds fairseq.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - bitarray==3.13.0
      - bm25s==0.3.17
      - ctranslate2==4.9.4
      - defusedxml==0.7.1
      - faiss-cpu==1.16.1
      - fasttext==0.9.3
      - hydra-core==1.3.8
      - ijson==3.6.0
      - jieba==0.42.1
      - jinja2==3.1.6
      - lxml==6.2.1
      - numpy==2.4.6
      - omegaconf==2.3.1
      - openpyxl==3.1.5
      - pandas==3.1.2
      - pydantic==2.14.4
      - pyyaml==6.0.5
      - regex==2026.12.23
      - requests==2.34.2
      - sacrebleu==2.6.0
      - sacremoses==0.2.0
      - sentence-splitter==1.4
      - sentencepiece==0.2.3
      - subword-nmt==0.3.8
      - tensorboardx==2.6.5
      - torch==2.13.0
      - tqdm==4.70.2
      - xopen==2.1.0
      - xxhash==4.1.0
