#!/bin/sh
# Prints a C file that embeds the files given, for core/base/embedded.h.
# An argument is a path, or NAME=PATH to embed a file under another name.
set -eu

echo '#include "core/base/embedded.h"'
n=0
for file; do
    n=$((n + 1))
    printf '__asm__(".pushsection .rodata\\nstart_%d: .incbin \\"%s\\"\\nend_%d: .byte 0\\n.popsection");\n' \
        "$n" "${file#*=}" "$n"
    printf 'extern __attribute__((visibility("hidden"))) const char start_%d[], end_%d[];\n' "$n" "$n"
done

echo 'const txf_embedded txf_embedded_files[] = {'
n=0
for file; do
    n=$((n + 1))
    printf '    {"%s", start_%d, end_%d},\n' "${file%%=*}" "$n" "$n"
done
echo '    {0},'
echo '};'
