#!/bin/bash
# Puts Mesa's drm-shim libraries in a folder. With one preloaded, a real driver starts with no hardware: it reports
# its limits and compiles shaders, and executes nothing. This needs Debian 12's archive, and installs nothing.
set -euo pipefail
mkdir -p "$1"/{lists/partial,cache/archives/partial,empty}
cd "$1"

# shellcheck disable=SC2016 # apt expands it
archive=$(apt-get indextargets --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
for line in 'deb bookworm' 'deb-src bookworm' 'deb bookworm-backports'; do
    echo "${line% *} [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive ${line#* } main"
done >sources.list
apt() {
    apt-get -qq -o "APT::Sandbox::User=$(id -un)" -o "Dir::Etc::SourceList=$PWD/sources.list" \
        -o "Dir::Etc::SourceParts=$PWD/empty" -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" "$@"
}

# The shims for Radeon and nouveau are packaged. Intel's must come from the source of the installed Mesa.
apt update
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
rm -rf cache empty lists mesa root mesa_* ./*.deb
