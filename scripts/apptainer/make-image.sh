#!/bin/sh
# Usage: make-image.sh FOLDER [PROGRAM]...
# Makes a small Apptainer folder image from this machine's own programs: a shell, the usual tools, and any named.
set -eu
image=$1
shift

copy() {
  xargs cp -L --parents -t "$image"
}

for folder in dev etc proc sys tmp usr/bin .singularity.d/env; do mkdir -p "$image/$folder"; done
ln -s usr/bin "$image/bin"
for program in sh awk basename cat chmod cmp cp cut date dd df dirname env find grep head id ln ls mkdir mkfifo \
  mktemp mv nice readlink rm rmdir sed seq setsid sleep sort stat tail tee timeout touch tr true false truncate \
  uname wc whoami xargs yes "$@"; do
  cp -L "$(PATH=/usr/bin:/bin:$PATH which "$program")" "$image/usr/bin/"
done
ldd "$image"/usr/bin/* | sed -n 's|^\t[^/]*\(/[^ ]*\) (0x.*|\1|p' | sort -u | copy
# As an image made from a Dockerfile sets its variables.
echo 'export PATH=/opt/image/bin:$PATH IMAGE_VARIABLE=set' >"$image/.singularity.d/env/90-environment.sh"
chmod -R a+rX "$image"
