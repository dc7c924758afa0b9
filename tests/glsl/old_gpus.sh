#!/bin/bash
# Builds every kernel with Mesa's real drivers for old GPUs, and runs the tests of agreement on Zink.
# Usage: old_gpus.sh BUILD, after drm_shims.sh has filled BUILD/shims.
set -uo pipefail
build=$(realpath "$1")
logs=$build/old-gpus
rm -rf "$logs" && mkdir -p "$logs"

on_chip() { # driver, shim, chip, command...
    MESA_LOADER_DRIVER_OVERRIDE=$1 LD_PRELOAD=$build/shims/lib$2_noop_drm_shim.so RADEON_GPU_ID=$3 NOUVEAU_CHIPSET=$3 \
        INTEL_STUB_GPU_PLATFORM=$3 MESA_SHADER_CACHE_DISABLE=true GALLIUM_THREAD=0 timeout -s KILL 900 "${@:4}"
}

# Fails if a kernel does not build, or if the step on populations spills registers.
compile() { # driver, shim, chip, back end, a part of the device's name, the kernels that must fit
    local log=$logs/$3-$4.log
    on_chip "$1" "$2" "$3" "$build/tests/glsl/compile_all" "$4" "$6" >"$log" 2>&1 && grep -q "^device .*$5" "$log" &&
        awk '$1 == "kernel" { name = $2; count++ }
            /SIMD(16|32) shader failed/ { next } # an Intel driver then takes its narrower version
            $1 == "error" || /dummy shader|[Ff]ailed to (compile|translate)/ ||
                (name ~ /^step_populations(\+WALL_LAW)?$/ && / [1-9][0-9]*:[0-9]+ spills/) { print name ": " $0; failed = 1 }
            END { printf "%d kernels", count; exit failed || count < 50 }' "$log"
}

# With no hardware behind it, a driver computes nothing and signals no fence. A run must say so, and end.
refuse() { # driver, shim, chip, a part of the message
    TEXELFLOW_GPU_TIMEOUT=1 on_chip "$1" "$2" "$3" "$build/texelflow" kernel docs/examples/heat.yaml --backend fragment \
        --out "$logs/$3" 2>&1 | grep -v SHIM >"$logs/$3-run.log"
    grep -o "$4" "$logs/$3-run.log"
}

zink() { # back end, storage
    export XDG_RUNTIME_DIR=$logs LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink GALLIUM_DRIVER=zink TEXELFLOW_TEST_NEEDS='fragment compute'
    [[ $("$build/texelflow" devices) = *zink* ]] &&
        TEXELFLOW_TEST_FILTER="*_on_$2 on $1" "$build/tests/core/solver/test_agreement" 2>&1 | tee "$logs/zink-$1.log" | tail -n 1
}

check() {
    local output
    output=$("$@") && echo "ok      ${*:1:5}: $output" && return
    printf 'FAILED  %s\n%s\n' "$*" "$output"
    return 1
}
export -f on_chip compile refuse zink check
export build logs

# What docs/hardware.md says is too long for a Radeon X1000.
fits='!(*WALL_LAW|step_moments*|force+MOMENTS|transport+MOMENTS|transfer_flow|multigrid_restrict.h)'
xargs -P "$(nproc)" -L 1 bash -c 'set -o pipefail; check "$@"' - <<JOBS || { echo "The logs are in $logs"; exit 1; }
zink fragment populations
zink compute moments
compile r300 radeon RV530 fragment RV530 $fits
compile r600 radeon RV610 fragment RV610 *
compile r600 radeon CYPRESS compute CYPRESS *
compile nouveau nouveau 50 fragment NV50 *
compile nouveau nouveau c0 compute NVC0 *
compile crocus intel brw fragment 965GM *
compile crocus intel snb fragment SNB *
refuse crocus intel brw does.not.run.the.kernel
refuse r300 radeon RV530 stopped.answering
JOBS
