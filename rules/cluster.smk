rule wait_for_earlier_job:
    """Hold a job back while one from a Snakemake that died is still making its output."""
    output:
        temp(touch("<results>/store/waited/{job_id}")),
    log:
        "<results>/logs/wait/{job_id}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 0
    params:
        mtadapt=lambda _: MTADAPT,
    shell:
        "{params.mtadapt} wait {wildcards.job_id:q} --log {log:q}"
