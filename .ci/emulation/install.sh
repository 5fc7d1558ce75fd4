# shellcheck shell=bash
# Installs what .ci/emulate needs, and only when it is missing.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/kibitzer
# The newest release whose libraries conda-forge has for AArch64 and WebAssembly alike.
conda_rust=1.94.0

fail() {
    echo "emulate: $*" >&2
    exit 1
}

apt_as_root() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" >/dev/null
}

need_packages() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "== installing ${missing[*]}"
    apt_as_root update
    apt_as_root install -y --no-install-recommends "${missing[@]}"
}

# Succeeds if the toolchain has the target's library, or rustup can add it without hanging.
rustup_target() {
    [[ ${KIBITZER_TOOLCHAIN:-} != conda ]] || return 1
    [[ -d $(rustc --print target-libdir --target "$1") ]] || timeout 40 rustup target add "$1"
}

# Switches to conda-forge's Rust, with one more of its packages.
conda_toolchain() {
    local prefix=$cache/$1-$conda_rust
    if [[ ! -e $prefix/complete ]]; then
        command -v micromamba >/dev/null ||
            fail "rustup cannot add the target, and there is no micromamba to take $1 from conda-forge"
        echo "== installing Rust $conda_rust and $1 from conda-forge"
        rm -rf "$prefix"
        micromamba create -q -y --no-deps -r "$cache/conda" -p "$prefix" -c conda-forge \
            "rust=$conda_rust" "rust-std-x86_64-unknown-linux-gnu=$conda_rust" "$1=$conda_rust"
        touch "$prefix/complete"
    fi
    export PATH=$prefix/bin:$PATH CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/conda
}

# Prints the path of Debian's cloud kernel, unpacked rather than installed.
guest_kernel() {
    local kernel=$cache/vmlinuz-cloud package
    if [[ ! -s $kernel ]]; then
        mkdir -p "$cache"
        apt_as_root update || return
        package=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2 }')
        (cd "$1" && apt-get -qq download "$package" >&2) || return
        dpkg-deb --fsys-tarfile "$1"/linux-image-*.deb |
            tar -xO --wildcards './boot/vmlinuz-*' >"$kernel.part" || return
        mv "$kernel.part" "$kernel"
    fi
    echo "$kernel"
}
