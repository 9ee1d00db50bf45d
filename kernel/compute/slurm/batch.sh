# The body of every batch script. The lines before it set runner, jobs and gpus, and give as arguments the
# job of each array index. What it prints after "belay:" is for the supervisor, which reads it in Slurm's log.
shift "${SLURM_ARRAY_TASK_ID:-0}"
folder=$jobs/$1

lacks() {
  echo "belay: fault: node $SLURMD_NODENAME $1"
  echo 'belay: over'
  exit 1
}

add_gpu() {
  BELAY_GPU_DEVICES=${BELAY_GPU_DEVICES:+$BELAY_GPU_DEVICES }$1
  BELAY_GPU_IDS=${BELAY_GPU_IDS:+$BELAY_GPU_IDS,}$2
  granted=$((granted + 1))
  [ -e "$1" ] || lacks "has no GPU device $1"
}

# SLURM_JOB_GPUS counts among all of the node's GPUs, as compute.gpu_devices does.
find_listed_gpus() {
  for index in $(echo "$SLURM_JOB_GPUS" | tr , ' '); do
    # shellcheck disable=SC2086
    device=$(printf '%s\n' $gpu_devices | sed -n "$((index + 1))p")
    [ -n "$device" ] || lacks "granted its GPU $index, which is beyond the end of compute.gpu_devices"
    add_gpu "$device" "$granted"
  done
}

# CUDA_VISIBLE_DEVICES counts among the GPUs that the job can open, as nvidia-smi does.
find_nvidia_gpus() {
  command -v nvidia-smi >/dev/null || lacks 'has no nvidia-smi to find its GPUs with: set compute.gpu_devices'
  for index in $(echo "$CUDA_VISIBLE_DEVICES" | tr , ' '); do
    facts=$(nvidia-smi --query --id="$index")
    minor=$(echo "$facts" | sed -n 's/^ *Minor Number *: *\([0-9][0-9]*\).*/\1/p')
    uuid=$(echo "$facts" | sed -n 's/^ *GPU UUID *: *//p')
    [ -n "$minor" ] && [ -n "$uuid" ] || lacks "granted the GPU $index, for which nvidia-smi names no device file"
    add_gpu "/dev/nvidia$minor" "$uuid"
  done
}

for program in cp date env grep head ls mv sed sleep stdbuf tail timeout tr; do
  command -v "$program" >/dev/null || lacks "has no $program, which Belay needs on every node"
done

# A shared file system may show new files late. Listing a folder makes it look again.
tries=0
until ls "$jobs" "$folder" >/dev/null 2>&1 && [ -r "$folder/job.sh" ] && [ -r "$runner" ]; do
  [ ! -e "$folder/claim" ] || exit 0
  [ $((tries += 1)) -le 90 ] || lacks "cannot read $folder: put BELAY_HOME on a file system that all nodes share"
  sleep 1
done

export BELAY_GPU_DEVICES='' BELAY_GPU_IDS=''
granted=0
if [ "$gpus" -gt 0 ]; then
  if [ -n "$gpu_devices" ]; then find_listed_gpus; else find_nvidia_gpus; fi
  [ "$granted" -ge "$gpus" ] || lacks "granted $granted of $gpus GPUs: see its gres.conf"
fi

# Slurm ends a job with TERM. The runner dies of it; this shell stays to see that no sandbox is left.
trap 'signalled=yes' TERM
signalled=
/bin/sh "$runner" "$folder"
[ -z "$signalled" ] || /bin/sh "$runner" "$folder" reap "$(sed -n '1s/^mark=\([0-9a-f]*\).*/\1/p' "$folder/job.sh")"
echo 'belay: over'
