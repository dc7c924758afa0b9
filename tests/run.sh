#!/bin/bash
# Runs the cmocka programs and the tests of the command, and ends with one line of totals.
# Usage: run.sh BUILD PROGRAM...   MPI is "yes" if the build has it.
set -uo pipefail
build=$1
shift

export MARKS=
if [ -n "${SANITIZED:-}" ]; then
    export LSAN_OPTIONS=suppressions=$PWD/tests/leaks.txt:print_suppressions=0
    # The leak checker may crash on the thread-local storage of a driver that is loaded at run time.
    export ASAN_OPTIONS=allocator_may_return_null=1:protect_shadow_gap=0:intercept_tls_get_addr=0
    MARKS='not plain' # those repeat what others reach, many times over
fi
# Programs run side by side, so threads and ranks that wait must not spin.
export OMP_WAIT_POLICY=passive OMPI_MCA_mpi_yield_when_idle=1
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none

start() {
    case $1 in
    *.py)
        # These files already fill the cores. The C tests and the sanitized runs have several threads.
        [ -n "$MARKS" ] || export OMP_NUM_THREADS=1
        # Status 5 says that no test was chosen, and the marks may leave out a whole file.
        TEXELFLOW=$build/texelflow "$PYTHON" -B -m pytest -p no:cacheprovider -v -rs -m "$MARKS" "$1" ||
            [[ $? = 5 && -n $MARKS ]]
        ;;
    */test_ranks)
        # Open MPI does not free all that it takes.
        if [ "$MPI" = yes ]; then LSAN_OPTIONS=detect_leaks=0 mpirun --timeout 600 -n 8 "$1" </dev/null; else "$1"; fi
        ;;
    *) "$1" ;;
    esac
}

run_one() {
    local name=${1##*/}
    start "$1" >"$build/logs/$name.log" 2>&1 && echo "ok      $name ($SECONDS s)" && return
    cat "$build/logs/$name.log"
    echo "FAILED  $name"
    return 1
}
export -f start run_one
export build

rm -rf "$build/logs"
mkdir -p "$build/logs"
# shellcheck disable=SC2016 # the inner shell expands it
printf '%s\n' tests/tools/test_*.py "$@" | xargs -P "$(nproc)" -I {} bash -c 'run_one "$1"' - {} | tee "$build/logs/results"
status=$?

count() { cat "$build"/logs/*.log | grep -E "$1" | sort -u | wc -l; }
grep -hE '^(Skipped, for want|SKIPPED \[)' "$build"/logs/*.log | sort | uniq -c
passed=$(count '^\[       OK \]|::.* PASSED')
skipped=$(count '^\[  SKIPPED \] [a-z]|::.* SKIPPED')
failed=$(count '^\[  FAILED  \] [a-z]|::.* (FAILED|ERROR)')
[ "$status" = 0 ] || [ "$failed" != 0 ] || failed=$(grep -c '^FAILED  ' "$build/logs/results") # a crash
echo "$passed passed, $failed failed, $skipped skipped"
[ "$status" = 0 ]
