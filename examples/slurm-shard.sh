#!/bin/sh
# One shard of a run, as a task of a Slurm job array that counts from 1.
# Usage: sbatch --array=1-N slurm-shard.sh FOLDER N [RUN OPTION]...
#SBATCH --job-name=liftbench
#SBATCH --output=liftbench-%A_%a.log
#SBATCH --requeue
#
# To try it on one machine, install Debian's slurmctld, slurmd, slurm-client and munge, and start them with this
# /etc/slurm/slurm.conf, where HOST is what `hostname -s` prints:
#
#   ClusterName=local
#   SlurmctldHost=HOST(127.0.0.1)
#   CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
#   SlurmUser=slurm
#   StateSaveLocation=/var/lib/slurm/slurmctld
#   SlurmdSpoolDir=/var/lib/slurm/slurmd
#   ProctrackType=proctrack/linuxproc
#   SelectType=select/cons_tres
#   SelectTypeParameters=CR_CPU
#   NodeName=HOST NodeAddr=127.0.0.1 CPUs=2
#   PartitionName=all Nodes=ALL Default=YES
set -eu
# N is an argument, not the array's size, so that one failed task can be submitted again alone.
folder=$1 shards=$2
shift 2

# The cache must be on the node's own disk, and a cluster's home folders are not.
exec liftbench run --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$folder/shard-$SLURM_ARRAY_TASK_ID" --resume \
    -j "${SLURM_CPUS_PER_TASK:-1}" --cache "${TMPDIR:-/tmp}/liftbench-cache-$(id -u)" "$@"
