#!/bin/sh
# Install the pinned packages listed beside this file, with either cpu.txt or cuda.txt, into /opt/venv.
set -eu
if [ -s /run/secrets/ca ]; then export PIP_CERT=/run/secrets/ca; fi
here=$(dirname "$0")
python3 -m venv /opt/venv
install="/opt/venv/bin/pip install --no-cache-dir --no-deps --no-compile --disable-pip-version-check --quiet"

if [ -f "$here/cpu.txt" ]; then
    # The CPU build of torch comes from PIP_FIND_LINKS, or else from PyTorch itself.
    torch=$(grep '^torch=' "$here/cpu.txt")
    $install --no-index "$torch" 2>/dev/null || $install --index-url https://download.pytorch.org/whl/cpu "$torch"
fi
$install -r "$here/requirements.txt" -r "$here"/c*.txt
/opt/venv/bin/pip check

cd /opt/venv/lib/python3*/site-packages
rm -rf torch/include torch/test torch/bin/test_* torch/lib/*test*.so
find scipy sklearn sympy networkx numba matplotlib -type d -name tests -prune -exec rm -rf {} +
# A few files are for other Python versions, and are never imported.
/opt/venv/bin/python -m compileall -qq -j 0 . || true
