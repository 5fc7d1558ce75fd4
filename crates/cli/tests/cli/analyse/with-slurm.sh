#!/usr/bin/env bash
# Runs a command beside a one-node Slurm of its own, in a network that nothing else shares.
set -euo pipefail
export PATH=$PATH:/usr/sbin

if [[ ${1:-} != --inside ]]; then
    as_root=()
    ((EUID == 0)) || as_root=(--map-root-user)
    exec unshare "${as_root[@]}" --net "$0" --inside "$@"
fi
shift

ip link set lo up
# With only 127.0.0.1, the look-up of localhost fails.
ip address add 127.0.0.2/8 dev lo

state=$(mktemp -d)
mkdir "$state/spool"
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=localhost Default=YES State=UP
EOF

slurmctld -D >&2 &
daemons=($!)
slurmd -D -N localhost >&2 &
daemons+=($!)
trap 'kill "${daemons[@]}"; wait; rm -rf "$state"' EXIT

timeout 120 "$@"
