#!/bin/bash
# Builds the libraries that the site needs for WebAssembly, from Debian 12's sources.
# Usage: libraries.sh FOLDER. It gets libraries.a, their headers in `include`, and their licences in `licences`.
set -euo pipefail
tree=$(realpath "$(dirname "$0")/../..")
rm -rf "$1" && mkdir -p "$1"/{include,licences,work}
cd "$1/work"
# shellcheck source=tools/build/debian_archive.sh
source "$tree/tools/build/debian_archive.sh" 'deb-src bookworm'

for name in libyaml jansson libcsv zlib libpng1.6; do
    apt source "$name" >"$name.log" 2>&1 || { cat "$name.log"; exit 1; }
    mv "$name"-*/ "$name"
    cp "$name/debian/copyright" "../licences/$name.txt"
done
cp libyaml/include/yaml.h jansson/{src/jansson.h,android/jansson_config.h} libcsv/csv.h zlib/{zlib,zconf}.h \
    libpng1.6/png{,conf}.h ../include
cp libpng1.6/scripts/pnglibconf.h.prebuilt ../include/pnglibconf.h

touch jansson/src/jansson_private_config.h
emcc -c -Os -w -I../include -DHAVE_{STDINT,UNISTD}_H -DYAML_VERSION_{MAJOR,MINOR,PATCH}=0 -DYAML_VERSION_STRING='""' \
    libyaml/src/*.c libcsv/libcsv.c zlib/{adler32,crc32,inffast,inflate,inftrees,zutil}.c \
    libpng1.6/png{,error,get,mem,read,rio,rtran,rutil,set,trans}.c \
    jansson/src/{dump,error,hashtable,hashtable_seed,load,memory,pack_unpack,strbuffer,strconv,utf,value}.c
emar rcs ../libraries.a ./*.o
cd .. && rm -rf work
