#!/bin/sh
# Makes a Debian package of what `make install` has put into FOLDER/debian/texelflow.
# Usage: deb.sh FOLDER VERSION DESTINATION. It names DEBFULLNAME and DEBEMAIL as its maintainer.
set -eu
version=$2 destination=$(realpath "$3")
cd "$1"
root=debian/texelflow
library=$(find $root -name "libtexelflow.so.$version")

strip --strip-unneeded $root/usr/bin/texelflow "$library"
gzip -9n $root/usr/share/man/man1/texelflow.1
mv $root/usr/share/doc/texelflow/LICENSE $root/usr/share/doc/texelflow/copyright
install -d $root/DEBIAN
echo "libtexelflow 0 texelflow (>= $version)" >$root/DEBIAN/shlibs
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers
echo 'Source: texelflow' >debian/control
linked=$(dpkg-shlibdeps -O $root/usr/bin/texelflow "$library" | sed 's/^shlibs:Depends=//')

# OpenGL is loaded at run time, and the cpu back end compiles a user's kernels.
cat >$root/DEBIAN/control <<END
Package: texelflow
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-The texelflow authors} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk $root | cut -f1)
Depends: $linked, libegl1, libopengl0, libgl1, libgles2, libgl1-mesa-dri, gcc | c-compiler, libc6-dev
Recommends: openmpi-bin, pkg-config
Section: science
Priority: optional
Description: wind and dispersion in cities, and stencils, on almost any GPU
 texelflow computes on 3D lattices with OpenGL fragment shaders, compute
 shaders, CUDA or the CPU, and spans GPUs with MPI. This package has the
 command, the library with its header, and the manual.
END
chmod 644 $root/DEBIAN/*
dpkg-deb --root-owner-group --build $root "$destination"
