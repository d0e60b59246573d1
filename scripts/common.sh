# Shared by the other scripts. Source it from Bash.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_missing PACKAGE... installs those Debian packages that are not there yet.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. The build needs the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then
    return
  fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Run this as root first: apt-get install ${missing[*]}" >&2
      exit 2
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  if ! "${as_root[@]}" apt-get update -qq >&2 </dev/null ||
    ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null; then
    echo "Could not install ${missing[*]}" >&2
    exit 2
  fi
  has_new_packages=1
}

# install_for PURPOSE... installs the packages in scripts/packages/PURPOSE, where there is such a list.
install_for() {
  local purpose packages=()
  for purpose in "$@"; do
    if [[ -f $root/scripts/packages/$purpose ]]; then
      mapfile -t -O "${#packages[@]}" packages < <(sed '/^#/d;/^$/d' "$root/scripts/packages/$purpose")
    fi
  done
  install_missing "${packages[@]}"
}

install_everything() {
  local lists=("$root"/scripts/packages/*)
  install_for "${lists[@]##*/}"
}

has_targets() {
  local target
  for target in "$@"; do
    ninja -C "$root/build" -t query "$target" >/dev/null 2>&1 || return
  done
}

# build TARGET... brings build/ up to date. It writes to standard error, and exits with 2 on failure so that
# a broken build is never taken for a verdict. PINPROOF_PRESET picks `default` or `ci`.
build() {
  install_for build
  mkdir -p "$root/build"
  if ! (
    cd "$root" || exit
    # Shards may start this script at the same moment.
    exec 9>build/.lock
    flock 9
    # A part whose libraries were missing has no target until CMake looks again.
    if [[ ! -e build/build.ninja || -n ${PINPROOF_PRESET:-}${has_new_packages:-} ]] || ! has_targets "$@"; then
      cmake --preset "${PINPROOF_PRESET:-default}" --log-level=WARNING || exit
    fi
    cmake --build build --parallel "$(nproc)" --target "$@" | sed '/^ninja: no work to do/d;/Re-checking globbed/d'
  ) >&2; then
    echo "The build failed." >&2
    exit 2
  fi
}
