#!/usr/bin/env bash
# Analyses one shard of a PGN file in each task of a Slurm job array:
#
#     sbatch --array=1-100 examples/analyse.sbatch games.pgn.zst shards --nodes 1000000
#     kibitzer merge shards/*.pgn.zst -o annotated.pgn.zst
#
# The arguments are the input, a folder for the shards, and any flags for `kibitzer analyse`.
# A task that is stopped goes on where it was when it is requeued or submitted again.
#
#   KIBITZER  the program                                             [default: kibitzer]
#   FORMAT    pgn, jsonl, pgn.zst or jsonl.zst                        [default: pgn.zst]
#   SHARDS    how many there are; needed to submit only some of them  [default: the array's size]
#
#SBATCH --job-name=kibitzer
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if (($# < 2)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=1-N analyse.sbatch INPUT FOLDER [FLAG...]" >&2
    exit 2
fi
if [[ -z ${SHARDS:-} && ${SLURM_ARRAY_TASK_MIN:-}-${SLURM_ARRAY_TASK_MAX:-} != "1-$SLURM_ARRAY_TASK_COUNT" ]]; then
    echo "the array must be 1-N, unless SHARDS is set" >&2
    exit 2
fi
input=$1 folder=$2 index=$SLURM_ARRAY_TASK_ID count=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
shift 2

mkdir -p -- "$folder"
exec "${KIBITZER:-kibitzer}" analyse --shard "$index/$count" --resume \
    --jobs "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}" --output="$folder/$index-of-$count.${FORMAT:-pgn.zst}" \
    "$@" -- "$input"
