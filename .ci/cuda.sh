# shellcheck shell=bash
# Puts nvcc on the PATH. A machine with no CUDA toolkit gets NVIDIA's own wheels, under build/.

if ! command -v nvcc >/dev/null; then
    # shellcheck source=scripts/common.sh
    source scripts/common.sh
    install_packages lint
    /usr/bin/python3 -m venv build/cuda-wheels
    build/cuda-wheels/bin/pip install --quiet \
        'cuda-toolkit[nvcc,cudart,cccl,cublas,cusolver,cusparse,cufft,nvrtc]==13.0.2'
    toolkit=$(echo "$PWD"/build/cuda-wheels/lib/python3*/site-packages/nvidia/cu13)
    # The wheels leave out the names that a linker looks for.
    ln -sfn lib "$toolkit/lib64"
    for library in "$toolkit"/lib/*.so.*; do
        ln -sf "$library" "${library%.so.*}.so"
    done
    PATH=$toolkit/bin:$PATH
fi
nvcc --version
