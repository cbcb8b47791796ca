# shellcheck shell=bash
# What the scripts share. All of it prints to stderr only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

configured_preview() {
    sed -n 's/^PLUME_PREVIEW:BOOL=//p' "$build/CMakeCache.txt" 2>/dev/null || true
}

# The environment decides; without it a build folder keeps its choice.
preview=${PLUME_PREVIEW:-$(configured_preview)}
case ${preview^^} in
"" | ON | 1 | YES | TRUE) preview=ON ;;
OFF | 0 | NO | FALSE) preview=OFF ;;
*) echo "PLUME_PREVIEW is \"$preview\"; it must be ON or OFF." >&2 && exit 2 ;;
esac

# packages_for GROUP...: those of scripts/packages.txt, one a line.
packages_for() {
    local groups=" $* "
    if [[ $preview == ON ]]; then
        groups=${groups/ run / run preview }
        groups=${groups/ test / test preview-test }
    fi
    awk -v groups="$groups" 'NF == 2 && index(groups, " " $1 " ") { print $2 }' "$root/scripts/packages.txt"
}

# install_missing GROUP...
install_missing() {
    local wanted missing as_root=()
    mapfile -t wanted < <(packages_for "$@")
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        [[ -f $root/build/plume ]] || echo "This is not Debian. Install your system's equivalents of: ${wanted[*]}" >&2
        return
    fi

    mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -vxFf <(
        dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null |
            sed -n 's/^installed //p'))
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists that are here." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# configure CMAKE_OPTION...: a build folder that exists keeps its generator.
configure() {
    CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$build" --log-level=WARNING \
        -DPLUME_PREVIEW="$preview" "$@" >&2
}

# Leaves a build folder that is configured as it is, and gives a new one no tests.
configure_program() {
    if [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
        configure -DPLUME_TESTS=OFF
    elif [[ $(configured_preview) != "$preview" ]]; then
        configure
    fi
}

# compile TARGET: says nothing when there is nothing to do.
compile() {
    cmake --build "$build" --parallel "$(nproc)" --target "$1" 2>&1 |
        { grep --line-buffered -vE 'Re-checking globbed directories|no work to do' || true; } >&2
}

# Switches to a build folder with ASan and UBSan.
configure_sanitized() {
    install_missing run test sanitize
    build=$root/build/sanitized
    CC=clang CXX=clang++ configure -DPLUME_TESTS=ON -DPLUME_SANITIZE=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
    export UBSAN_OPTIONS=print_stacktrace=1
    export LSAN_OPTIONS=print_suppressions=0:suppressions=$root/tests/support/known-leaks.txt
}
