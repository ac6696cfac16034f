#!/usr/bin/env bash
# Installs the project into .venv and runs the quick preset.
set -euo pipefail
cd "$(dirname "$0")"
[ -x .venv/bin/python ] || "${PYTHON:-python3}" -m venv .venv
echo "Installing into .venv ..."
.venv/bin/python -m pip install --quiet --no-compile -e ".[benchmark,test]" || {
    echo "The installation failed. On Linux, libsvm-official is compiled and needs a C++ compiler." >&2
    exit 1
}
# The bytecode that pip skipped is written on first import, for the modules that are used.
unset PYTHONDONTWRITEBYTECODE
PATH="$PWD/.venv/bin:$PATH" snakemake --cores all --configfile workflow/presets/quick.yaml
