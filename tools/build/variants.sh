#!/bin/sh
# A variant is a kernel with some of the switches from its "// Switches:" line, as in step_populations+BGK.
#   variants.sh list FILE...       prints the variants of those kernel files
#   variants.sh table VARIANT...   prints the C file that defines txf_cpu_variants
set -eu

list() {
    for file; do
        variants=$(basename "$file" .h)
        switches=$(sed -n 's|^// Switches: ||p' "$file")
        for switch in $switches; do
            for variant in $variants; do variants="$variants $variant+$switch"; done
        done
        echo "$variants"
    done
}

symbol() { echo "txf_cpu_run_$1" | tr + _; }

table() {
    echo '#include "core/cpu/cpu.h"'
    for variant; do echo "txf_cpu_run $(symbol "$variant");"; done
    echo 'const txf_cpu_variant txf_cpu_variants[] = {'
    for variant; do echo "    {\"$variant\", $(symbol "$variant")},"; done
    echo '    {0},'
    echo '};'
}

"$@"
