#!/bin/bash
# Start or stop a SLURM on loopback, whose nodes have eight pretend GPUs each. It has one node,
# or SLURM_TEST_NODES. Needs root and Debian's slurmctld, slurmd, slurm-client and munge.
#
#   tests/cluster/slurm.sh start DIR && . DIR/env.sh
#   tests/cluster/slurm.sh stop DIR
set -euo pipefail

action=${1:?start or stop}
dir=$(realpath -m "${2:?a scratch folder}")
export SLURM_CONF=$dir/slurm.conf
nodes=$(seq -f node%g "${SLURM_TEST_NODES:-1}")

free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

configure() {
    local host=$1
    cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
# A requeued job waits for cred_expire before it starts again.
AuthInfo=socket=$dir/munge.sock,cred_expire=10
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool/%n
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd-%n.pid
SlurmctldLogFile=$dir/slurmctld.log
SlurmdLogFile=$dir/slurmd-%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
KillWait=20
MinJobAge=${SLURM_TEST_MIN_JOB_AGE:-3600}
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
GresTypes=gpu
NodeName=DEFAULT CPUs=${SLURM_TEST_CPUS:-8} RealMemory=256000 Gres=gpu:a100-80gb:8 Features=fast
$(for node in $nodes; do echo "NodeName=$node NodeHostname=$host NodeAddr=127.0.0.1 Port=$(free_port)"; done)
PartitionName=cpu Nodes=ALL Default=YES MaxTime=1-0 State=UP
PartitionName=gpu Nodes=ALL MaxTime=2-0 State=UP
PartitionName=urgent Nodes=ALL PriorityTier=2 State=UP
CONF
    echo "Name=gpu Type=a100-80gb File=$dir/dev/gpu[0-7]" >"$dir/gres.conf"
    for gpu in {0..7}; do
        [ -e "$dir/dev/gpu$gpu" ] || mknod "$dir/dev/gpu$gpu" c 1 3
    done
    # Snakemake's job-step plugin drops SLURM_CONF. The job's own calls need it again.
    for tool in srun squeue scontrol; do
        printf '#!/bin/sh\nSLURM_CONF="%s" exec /usr/bin/%s "$@"\n' "$SLURM_CONF" $tool >"$dir/bin/$tool"
        chmod +x "$dir/bin/$tool"
    done
    printf 'export SLURM_CONF="%s" PATH="%s:$PATH"\n' "$SLURM_CONF" "$dir/bin" >"$dir/env.sh"
}

start() {
    local host
    host=$(hostname -s)
    # The daemons listen on the address that the host's name resolves to.
    if [[ $(getent ahostsv4 "$host") != 127.* ]]; then
        echo "$host does not resolve to a loopback address, so SLURM is not started." >&2
        exit 3
    fi
    mkdir -p "$dir"/{state,spool,dev,bin}
    chmod 755 "$dir"
    configure "$host"
    mungekey --create --force --keyfile "$dir/munge.key"
    munged --key-file="$dir/munge.key" --socket="$dir/munge.sock" --pid-file="$dir/munged.pid" \
        --log-file="$dir/munged.log" --seed-file="$dir/munged.seed"
    slurmctld -c
    for node in $nodes; do
        slurmd -N "$node"
    done
    for _ in {1..60}; do
        [ "$(sinfo -h -p cpu -o %t 2>/dev/null)" = idle ] && return
        sleep 0.5
    done
    echo "SLURM did not come up. See $dir/slurmctld.log and $dir/slurmd-*.log." >&2
    stop
    exit 1
}

stop() {
    scancel --me || true
    for _ in {1..60}; do
        [ -z "$(squeue -h 2>/dev/null)" ] && break
        sleep 0.5
    done
    for file in "$dir"/{slurmd-*,slurmctld,munged}.pid; do
        if [ -f "$file" ]; then
            kill "$(cat "$file")" || true
        fi
    done
}

case $action in
start | stop) $action ;;
*) echo "usage: $0 start|stop DIR" >&2 && exit 2 ;;
esac
