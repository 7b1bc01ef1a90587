#!/usr/bin/env bash
# Gradescope runs this once, to build its image.
set -euo pipefail
apt-get update
apt-get install -y --no-install-recommends /autograder/source/locklab*.deb
