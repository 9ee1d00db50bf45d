# Arguments, three at a time: a root, a path below it, and what that must be: file, folder or a link's target.
# What lies below a root is hostile, but nothing runs there now, so a test for a link stays true.
set -e

folder() {
  if [ -L "$1" ] || [ ! -d "$1" ]; then
    rm -f -- "$1"
    mkdir -- "$1"
  elif [ ! -w "$1" ] || [ ! -x "$1" ]; then
    chmod u+rwx -- "$1"
  fi
}

while [ $# -gt 0 ]; do
  at=$1 rest=$2
  folder "$at"
  while [ "${rest#*/}" != "$rest" ]; do
    at=$at/${rest%%/*} rest=${rest#*/}
    folder "$at"
  done
  at=$at/$rest
  case $3 in
    folder) folder "$at" ;;
    file) if [ -L "$at" ] || [ ! -f "$at" ]; then rm -rf -- "$at"; : >"$at"; fi ;;
    *) rm -rf -- "$at"; ln -s -- "$3" "$at" ;;
  esac
  shift 3
done
