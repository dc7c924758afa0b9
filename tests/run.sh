#!/bin/bash
# Runs the cmocka programs and the tests of the command, and ends with one line of totals.
# Usage: run.sh BUILD PROGRAM...
set -uo pipefail
build=$1
shift

if [ -n "${SANITIZED:-}" ]; then
    export LSAN_OPTIONS=suppressions=$PWD/tests/leaks.txt:print_suppressions=0
    export ASAN_OPTIONS=allocator_may_return_null=1:protect_shadow_gap=0
fi
# Programs run side by side, so threads that wait must not spin.
export OMP_WAIT_POLICY=passive

run_one() {
    local log=$build/logs/${1##*/}.log
    if [ "$1" = command ]; then
        TEXELFLOW=$build/texelflow "$PYTHON" -B -m pytest -p no:cacheprovider -v -rs tests/tools >"$log" 2>&1
    else
        "$1" >"$log" 2>&1
    fi && echo "ok      ${1##*/}" && return
    cat "$log"
    echo "FAILED  ${1##*/}"
    return 1
}
export -f run_one
export build

rm -rf "$build/logs"
mkdir -p "$build/logs"
# shellcheck disable=SC2016 # the inner shell expands it
printf '%s\n' command "$@" | xargs -P "$(nproc)" -I {} bash -c 'run_one "$1"' - {} | tee "$build/logs/results"
status=$?

count() { cat "$build"/logs/*.log | grep -E "$1" | sort -u | wc -l; }
grep -hE '^(Skipped, for want|SKIPPED \[)' "$build"/logs/*.log | sort | uniq -c
passed=$(count '^\[       OK \]|::.* PASSED')
skipped=$(count '^\[  SKIPPED \] [a-z]|::.* SKIPPED')
failed=$(count '^\[  FAILED  \] [a-z]|::.* (FAILED|ERROR)')
[ "$status" = 0 ] || [ "$failed" != 0 ] || failed=$(grep -c '^FAILED  ' "$build/logs/results") # a crash
echo "$passed passed, $failed failed, $skipped skipped"
[ "$status" = 0 ]
