# shellcheck shell=bash
# Sourced by the scripts: the packages that each job needs, and how they are installed.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
if command -v ninja >/dev/null || command -v apt-get >/dev/null; then
    export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} # only a new build folder takes it
fi

declare -A packages=(
    [core]="build-essential cmake ninja-build pkg-config libyaml-dev libhdf5-dev libopenblas-openmp-dev
            liblapacke-dev libfftw3-dev zlib1g-dev libdeflate-dev libmuparser-dev
            libmumps-seq-dev libmetis-dev"
    [view]="libglfw3-dev libepoxy-dev libcglm-dev libgl1-mesa-dri libpng-dev libfreetype-dev
            libfontconfig-dev libcairo2-dev libopenexr-dev fonts-dejavu-core libegl1"
    [opencl]="ocl-icd-opencl-dev libclblast-dev libvkfft-dev"
    [test]="libcmocka-dev clang python3-pytest python3-h5py python3-scipy python3-yaml python3-pil
            xvfb xdotool x11-utils weston libclang-rt-dev locales ffmpeg
            valgrind python3-jsonschema python3-openvdb python3-matplotlib python3-venv
            python3-cffi pocl-opencl-icd git file libopenmpi-dev openmpi-bin python3-mpi4py iproute2"
    [lint]="git clang-format clang-tidy libomp-dev shellcheck python3-venv"
)
packages[build]="${packages[core]} ${packages[view]} ${packages[opencl]}"

require_new_cmake() {
    local version
    version=$(cmake --version | sed -n '1s/.*version //p')
    if ! printf '3.25\n%s\n' "$version" | sort -C -V; then
        echo "wisp needs CMake 3.25 or later, and this is $version." \
            "Run 'pipx install cmake' or 'sudo snap install cmake --classic', and put it first on the PATH." >&2
        exit 1
    fi
}

# install_packages JOB...: installs what those jobs need and the system lacks.
install_packages() {
    local job package missing=() as_root=()
    ! command -v cmake >/dev/null || require_new_cmake
    for job; do
        for package in ${packages[$job]}; do
            [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
                missing+=("$package")
        done
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here. wisp needs what Debian calls: ${missing[*]}" >&2
        return 0
    fi
    echo "Installing: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# install_wheels FOLDER REQUIREMENTS [PIP_FLAG...]: makes a virtual environment, unless it is current.
install_wheels() {
    cmp -s "$2" "$1/installed" && return
    echo "Installing $2 into $1" >&2
    /usr/bin/python3 -m venv "$1" &&
        "$1/bin/pip" install --quiet --requirement "$2" "${@:3}" >&2 &&
        cp "$2" "$1/installed"
}

# Debian 12 has GLFW for Wayland in a package that conflicts with the usual one, so it is only unpacked.
unpack_wayland_glfw() {
    local folder=$root/build/glfw-wayland
    [[ -d $folder/usr ]] || ! command -v apt-get >/dev/null ||
        (mkdir -p "$folder" && cd "$folder" && apt-get download -qq libglfw3-wayland && dpkg -x ./*.deb .) >&2 ||
        echo "GLFW for Wayland could not be unpacked, so the window is tested only on X11" >&2
}

# The MAGMA example is tested and linted only where its headers are.
install_magma_headers() {
    [[ -d $root/build/magma ]] || ! command -v micromamba >/dev/null ||
        micromamba create -qy --no-deps -p "$root/build/magma" -c conda-forge magma=2.9.0 >&2 ||
        echo "MAGMA's headers could not be installed, so its example is not tested" >&2
}

# The test of DLPack with PyTorch gets a Python of its own, which also has the newest NumPy.
install_pytorch() {
    [[ -d $root/build/python-torch ]] || ! command -v micromamba >/dev/null ||
        micromamba create -qy -p "$root/build/python-torch" -c conda-forge pytorch-cpu numpy cffi >&2 ||
        echo "PyTorch could not be installed, so DLPack is tested only with NumPy" >&2
}

# configure PRESET [FLAG...]
configure() {
    require_new_cmake
    [[ $1 == demo || ! -L $root/build/bin/wisp ]] || rm "$root/build/bin/wisp" # see scripts/demo
    cmake -S "$root" --preset "$@" >&2
}
