#!/usr/bin/env bash
# Behind `./dev fuzz [TARGET [SECONDS]]`. The corpus grows in build-sanitize/fuzz/TARGET, beside any finding.
set -euo pipefail
root=$PWD
for target in ${1:-scene streams hierarchy supercompress pipeline}; do
    work=$root/build-sanitize/fuzz/$target
    seeds=("$root/tests/fuzz/inputs/$target")
    case $target in
    scene) seeds+=("$root/tests/core/gltf/frozen") ;;
    pipeline) seeds+=("$root/pipelines") ;;
    esac
    mkdir -p "$work/corpus"
    cd "$work"
    time SCENEPRESS_FUZZ_TARGET=$target "$root/build-sanitize/bin/scenepress-fuzz" \
        -max_total_time="${2:-600}" -max_len=8192 -len_control=0 -print_final_stats=1 corpus "${seeds[@]}"
done
