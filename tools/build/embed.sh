#!/bin/sh
# Prints a C file that embeds the files given, for core/base/embedded.h.
# An argument is a path, or NAME=PATH to embed a file under another name.
set -eu

echo '#include "core/base/embedded.h"'
n=0
for file; do
    n=$((n + 1))
    printf 'static const unsigned char file_%d[] = {\n' "$n"
    od -An -v -tu1 "${file#*=}" | sed 's/[0-9]\+/&,/g'
    echo '0};'
done

echo 'const txf_embedded txf_embedded_files[] = {'
n=0
for file; do
    n=$((n + 1))
    printf '    {"%s", (const char *)file_%d, (const char *)file_%d + sizeof file_%d - 1},\n' "${file%%=*}" "$n" "$n" "$n"
done
echo '    {0},'
echo '};'
