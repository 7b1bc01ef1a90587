#!/usr/bin/env bash
# Gradescope runs this once, to build its image. Choose a base image for which the .deb was made.
set -euo pipefail
apt-get update
apt-get install -y --no-install-recommends /autograder/source/locklab*.deb
