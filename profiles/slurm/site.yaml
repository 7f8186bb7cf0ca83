# Your cluster. null leaves a choice to SLURM's default.

cpu_partition: cpu
gpu_partition: gpu      # training and decoding
account: null
qos: null
gpu_account: null       # where GPU jobs need their own
gpu_qos: null
gpu_type: null          # as in --gpus=v100:4
gpu_constraint: null    # as in --constraint=v100-32g
cpu_constraint: null
max_gpus: 8             # in use at once, over all jobs
max_minutes: 1200       # the longest job allowed; training that needs more requeues itself
max_memory_mb: null     # the most that one job may ask for
setup: null             # run before each job, such as "module load cuda/12.4"
gpu_option: gpus        # how GPUs are asked for: gpus | gres | gpus-per-node
memory_option: mem      # mem | mem-per-cpu | none
sbatch: null            # further options, such as "--reservation=course --exclude=node7"
cpu_sbatch: null        # the same, for the jobs of one kind
gpu_sbatch: null
