#!/bin/sh
# Prints the man page, from what the command says of itself. Usage: manual.sh TEXELFLOW
set -eu
program=$1
unset ARGP_HELP_FMT

as_text() { sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'; }

cat <<END
.TH TEXELFLOW 1 "" "$("$program" --version)"
.SH NAME
texelflow \- wind, dispersion and your own kernels on shaders, CUDA or the CPU
.SH SYNOPSIS
[\fBmpirun \-n\fR \fIN\fR] \fBtexelflow\fR \fICOMMAND\fR [\fIOPTION\fR...] [\fIFILE\fR]
.SH COMMANDS
END
for command in $("$program" --help | awk '$1 == "texelflow" { print $2 }'); do
    printf '.SS %s\n.nf\n' "$command"
    "$program" "$command" --help | sed -e '/^Mandatory or/,$d' -e '/Give this help list/d' -e '/Give a short usage/d' | cat -s | as_text
    echo .fi
done
cat <<'END'
.SH EXIT STATUS
0 for success, 2 for bad input, 3 for no usable device or too little memory, 4 for a run that diverged,
5 for one that was interrupted, and 1 for anything else.
.SH ENVIRONMENT
.TP
.B CC
The C compiler with which the cpu back end builds your kernels, in a folder under TMPDIR.
.TP
.B OMP_NUM_THREADS
The threads of the cpu back end.
.TP
.B TEXELFLOW_NVRTC
The NVRTC library for the cuda back end.
.SH SEE ALSO
The manual, lessons and examples in \fIshare/doc/texelflow\fR under the installation's prefix.
END
