// GPUs are chosen as a job starts, on its own machine. Its runner has their device files in
// $BELAY_GPU_DEVICES, and their names for CUDA in $BELAY_GPU_IDS.

/** What every CUDA program needs beside its GPU's own device file. */
export const DRIVER_DEVICES = ['/dev/nvidiactl', '/dev/nvidia-uvm', '/dev/nvidia-uvm-tools', '/dev/nvidia-modeset'];

/** Shell text that gives `words` once for each of the job's device files, as `$device`. */
export function forEachDevice(words: string): { shell: string } {
  return { shell: `$(for device in $BELAY_GPU_DEVICES; do printf '%s\\n' ${words}; done)` };
}

/** The same for each GPU of the machine that is not the job's. */
export function forEachOtherDevice(words: string): { shell: string } {
  const other = `case " $BELAY_GPU_DEVICES " in (*" $device "*) ;; (*) printf '%s\\n' ${words} ;; esac`;
  return { shell: `$(for device in /dev/nvidia[0-9]*; do [ ! -e "$device" ] || ${other}; done)` };
}

export const GPU_IDS = '"$BELAY_GPU_IDS"';
