rule step:
    """What each stage's rule builds on. It runs the function of that rule's name,
    in the file under workflow/scripts/mtadapt/ that the rule gives as its step.
    """
    log:
        "<results>/logs/step.log",
    conda:
        ENVIRONMENT
    params:
        step=command(gpus=0),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


use rule step as cluster_step with:
    """A step that asks SLURM for memory and time by the size of its inputs."""
    resources:
        **wiring.resources(gpus=0),


use rule step as gpu_step with:
    """A cluster step with all its threads, and one GPU if the config allows any."""
    threads: wiring.run.threads
    resources:
        **wiring.resources(ONE_GPU),
    params:
        step=command(ONE_GPU),
