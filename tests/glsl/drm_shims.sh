#!/bin/bash
# Puts Mesa's drm-shim libraries in a folder. With one preloaded, a real driver starts with no hardware: it reports
# its limits and compiles shaders, and executes nothing. This needs Debian 12's archive, and installs nothing.
set -euo pipefail
tree=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"
cd "$1"
# shellcheck source=tools/build/debian_archive.sh
source "$tree/tools/build/debian_archive.sh" 'deb bookworm' 'deb-src bookworm' 'deb bookworm-backports'

# The shims for Radeon and nouveau are packaged. Intel's must come from the source of the installed Mesa.
apt download mesa-drm-shim libdrm-dev/bookworm
apt source --download-only mesa/bookworm >/dev/null
for package in ./*.deb; do dpkg -x "$package" root; done
cp root/usr/lib/*/lib{radeon,nouveau}_noop_drm_shim.so .
mkdir -p mesa
tar -xf mesa_*.orig.tar.gz -C mesa --strip-components=1 --wildcards '*/include' '*/src/'{c11,compiler,drm-shim,intel,util}
cd mesa/src
echo '#define MESA_GIT_SHA1 ""' >git_sha1.h
sources=(drm-shim/{device,drm_shim}.c intel/tools/intel_noop_drm_shim.c intel/common/intel_gem.c
    intel/dev/intel_{debug,device_info,hwconfig}.c c11/impl/{threads_posix,time}.c
    util/{anon_file,futex,hash_table,log,os_file,os_misc,ralloc,set,simple_mtx,u_call_once,u_debug,u_printf,vma}.c)
features=(-DHAVE_{ENDIAN_H,LINUX_FUTEX_H,MEMFD_CREATE,PTHREAD,STRUCT_TIMESPEC,TIMESPEC_GET} -DHAVE___BUILTIN_{CLZ,FFS,FFSLL}
    -D_GNU_SOURCE -DMAJOR_IN_SYSMACROS -DNDEBUG -DPACKAGE_VERSION='""' -DUSE_GCC_ATOMIC_BUILTINS)
cc -w -shared -fPIC -fvisibility=hidden -ffunction-sections -Wl,--gc-sections,-z,defs "${features[@]}" \
    -I{.,../include,intel,gallium/include,../../root/usr/include{,/libdrm}} "${sources[@]}" -l:libdrm.so.2 -lm \
    -o ../../libintel_noop_drm_shim.so
cd ../..
rm -rf apt mesa root mesa_* ./*.deb
