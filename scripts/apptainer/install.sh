#!/bin/sh
# Installs conda-forge's Apptainer for the tests, unless they have one. With --where, only prints its folder.
set -eu

# Root's tests run it as an ordinary user, who cannot enter root's home folder.
if [ "$(id -u)" = 0 ]; then cache=/var/cache; else cache=${XDG_CACHE_HOME:-$HOME/.cache}; fi
prefix=$cache/belay-tests/apptainer
program=$(PATH=$PATH:$prefix/bin command -v apptainer) || program=

if [ "${1-}" = --where ]; then
  echo "${program%/*}"
elif [ -z "$program" ]; then
  command -v micromamba >/dev/null || { echo 'Install micromamba, or put apptainer on PATH.' >&2; exit 1; }
  umask 022
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge 'apptainer=1.4'
fi
