#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022
root=${AUTOGRADER_ROOT:-/autograder}
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

if ! dpkg --status python3-venv libseccomp2 >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-venv libseccomp2
fi

# The image's Python may be too old. uv then fetches one, to where an unprivileged user can read it.
python3 -m venv "$root/uv"
"$root/uv/bin/pip" install --quiet uv
export UV_PYTHON_INSTALL_DIR=$root/python
mkdir -p "$UV_PYTHON_INSTALL_DIR"
"$root/uv/bin/uv" venv --no-project --python '>=3.11,<3.14' "$root/venv"
"$root/uv/bin/uv" pip install --no-cache --compile-bytecode --python "$root/venv" \
    "$root"/source/*.whl --requirement "$root/source/requirements.txt"

chmod -R a+rX "$UV_PYTHON_INSTALL_DIR"
chmod -R go-rwx "$root/source" "$root"/venv/lib/python3*/site-packages/bayeslab/bundled

# Builds the keys now, so that no submission waits for them and a broken pack fails the build.
"$root/venv/bin/python" -m bayeslab.reports.gradescope prepare "$root"
