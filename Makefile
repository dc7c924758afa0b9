# Everything that is built goes to $(BUILD). `make help` lists the targets and the settings.

BUILD ?= build
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CFLAGS ?= -O2 -g
FONT ?= /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
PYTHON ?= /usr/bin/python3

VERSION := $(shell sed -n 's/.*TXF_VERSION "\(.*\)"/\1/p' core/include/texelflow.h)
SONAME := libtexelflow.so.0

BUILD_PACKAGES := gcc libc6-dev pkg-config libepoxy-dev libegl-dev libegl-mesa0 libgl1-mesa-dri libopengl0 libgl1 libgles2 \
	libopenmpi-dev openmpi-bin libhdf5-openmpi-dev \
	libyaml-dev libjansson-dev libpng-dev zlib1g-dev libfreetype-dev libcsv-dev libgdal-dev libassimp-dev libmicrohttpd-dev fonts-dejavu-core
TEST_PACKAGES := iproute2 libcmocka-dev glslang-tools python3-pytest python3-numpy python3-yaml python3-pil python3-vtk9 \
	python3-h5py python3-gdal python3-selenium chromium chromium-driver g++ dpkg-dev python3-pip python3-hatchling xvfb xauth libglx-mesa0
OLD_GPU_PACKAGES := libcmocka-dev mesa-vulkan-drivers libvulkan1 xz-utils
WEB_PACKAGES := emscripten dpkg-dev libjs-codemirror python3-markdown
LINT_PACKAGES := clang-format clang-tidy libomp-dev shellcheck python3-venv eslint node-typescript

.DEFAULT_GOAL := all
GOALS := $(or $(MAKECMDGOALS),all)

ifneq ($(filter deps,$(GOALS)),)
# The rest of this file asks which libraries exist, so the other goals get a new make after the install.
LATER := $(filter-out deps,$(GOALS))
.PHONY: deps $(LATER)
deps:
	@tools/build/packages.sh $(BUILD_PACKAGES) $(if $(filter-out demo all install deb web,$(or $(LATER),test)),$(TEST_PACKAGES)) \
		$(if $(filter lint format,$(LATER)),$(LINT_PACKAGES)) $(if $(filter deb,$(LATER)),dpkg-dev) \
		$(if $(filter old-gpus,$(LATER)),$(OLD_GPU_PACKAGES)) $(if $(filter web test-web,$(LATER)),$(WEB_PACKAGES))
	$(if $(LATER),+@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $(LATER))
$(LATER): deps
	@:
else

# ---- What is there

found = $(shell pkg-config --exists $(1) 2>/dev/null && echo yes || echo no)
ifndef EGL
EGL := $(call found,epoxy egl)
endif
ifndef GDAL
GDAL := $(call found,gdal)
endif
ifndef ASSIMP
ASSIMP := $(call found,assimp)
endif
ifndef MICROHTTPD
MICROHTTPD := $(call found,'libmicrohttpd >= 0.9.74')
endif
ifndef MPI
MPI := $(call found,ompi-c hdf5-openmpi)
endif
HDF5 := $(if $(filter yes,$(MPI)),hdf5-openmpi ompi-c,$(if $(filter yes,$(call found,hdf5-serial)),hdf5-serial,hdf5))
MODULES := $(HDF5) yaml-0.1 jansson libpng zlib freetype2 $(if $(filter yes,$(EGL)),epoxy) $(if $(filter yes,$(GDAL)),gdal) \
	$(if $(filter yes,$(ASSIMP)),assimp) $(if $(filter yes,$(MICROHTTPD)),libmicrohttpd)

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wdouble-promotion -Wformat=2 -Wundef -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-unused-parameter -Wno-format-truncation
LANGUAGE := -std=c11 -D_GNU_SOURCE -fopenmp -I. -Icore/include $(if $(filter yes,$(EGL)),-DTXF_WITH_EGL) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(MODULES) 2>/dev/null))
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -MMD -MP
LIBRARIES := $(shell pkg-config --libs $(MODULES) 2>/dev/null) -lcsv -lresolv -ldl -lm
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS)

# ---- Sources

SOURCES := $(wildcard core/*/*.c cuda/*.c tools/library/*.c) $(if $(filter yes,$(EGL)),$(filter-out %/without_egl.c,$(wildcard glsl/*.c)),glsl/without_egl.c)
SOURCES += $(if $(filter yes,$(MPI)),$(filter-out %/without_mpi.c,$(wildcard cluster/*.c)),cluster/without_mpi.c cluster/launcher.c)
# A library's files end in its name, and the one named without_ it stands in for them.
choose = $(if $(filter yes,$(1)),$(filter-out %/without_$(2).c,$(3)),$(filter-out %_$(2).c,$(3)) $(filter %/without_$(2).c,$(3)))
SOURCES := $(call choose,$(GDAL),gdal,$(call choose,$(ASSIMP),assimp,$(filter-out core/cpu/variant.c,$(SOURCES))))
EMBEDDED := $(wildcard core/kernels/*/*.h glsl/*.glsl glsl/view/*.glsl cuda/*.cuh tools/validation/*.yaml) \
	$(sort $(wildcard docs/examples/*.*)) $(addprefix core/cpu/,call.h functions.h language.h loop.h prelude.h) \
	cuda/call.h core/plot/page.css $(addprefix tools/live/,page.html live.css live.js)
VARIANTS := $(shell tools/build/variants.sh list $$(grep -l '^// Kernel:' core/kernels/*/*.h))

OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(VARIANTS:%=$(BUILD)/variants/%.o) $(BUILD)/embedded.o $(BUILD)/variants.o
TOOL_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(call choose,$(MICROHTTPD),microhttpd,$(filter-out tools/library/% tools/web/%,$(wildcard tools/*/*.c))))
TEST_SOURCES := $(filter-out $(if $(filter no,$(EGL)),tests/glsl/%),$(wildcard tests/*/test_*.c tests/*/*/test_*.c))
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
# Under the sanitizers, SANITIZED is the folder of the plain build.
ifdef SANITIZED
# Left out: these spend their time in compilers and drivers, or in many steps of kernels that others run too.
SLOW_TESTS := compile lint old_drivers capabilities halves agreement flow nested statistics ranks walls eddies
# Instrumented kernels are ten times slower, so only these two tests have them.
PLAIN_KERNELS := $(VARIANTS:%=$(SANITIZED)/variants/%.o)
%/test_boundaries %/test_plume: PLAIN_KERNELS :=
TEST_PROGRAMS := $(filter-out $(addprefix %/test_,$(SLOW_TESTS)),$(TEST_PROGRAMS))
endif
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

# ---- Building

.PHONY: all demo test test-programs old-gpus sanitize fuzz format lint install uninstall dist deb clean help FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/texelflow $(BUILD)/libtexelflow.a $(BUILD)/libtexelflow.so $(BUILD)/libtexelflow-kernels.so

# Changes when the settings do, and then everything is rebuilt.
SETTINGS = $(COMPILE) $(LDFLAGS) $(LIBRARIES)
$(BUILD)/settings: FORCE
	@pkg-config --print-errors --exists $(MODULES) || { echo "A library is missing: run 'make deps'."; exit 1; }
	@mkdir -p $(@D)
	@echo '$(SETTINGS)' | cmp -s - $@ || { echo '$(SETTINGS)' >$@; \
		echo "Building in $(BUILD) with EGL: $(EGL), GDAL: $(GDAL), assimp: $(ASSIMP), libmicrohttpd: $(MICROHTTPD), MPI: $(MPI). CUDA is looked for at run time."; }

# The same for the lists of files that two objects hold.
LISTS = $(FONT) $(EMBEDDED) $(VARIANTS)
$(BUILD)/lists: $(BUILD)/settings FORCE
	@echo '$(LISTS)' | cmp -s - $@ || echo '$(LISTS)' >$@

$(BUILD)/%.o: %.c $(BUILD)/settings
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -c $< -o $@

# The two -fno options let loops with roots and branches vectorize. Unlike -ffast-math, they change no result.
# Tracking their variables for a debugger would double the compile time.
KERNEL_FLAGS ?= -O3 -fno-math-errno -fno-trapping-math -g1
variant_flags = -DKERNEL_FILE='"$(wildcard core/kernels/*/$(firstword $(subst +, ,$(1))).h)"' -DRUN_ROW=txf_cpu_run_$(subst +,_,$(1)) \
	$(addprefix -D,$(wordlist 2,9,$(subst +, ,$(1))))
$(VARIANTS:%=$(BUILD)/variants/%.o): $(BUILD)/variants/%.o: core/cpu/variant.c $(BUILD)/settings
	@mkdir -p $(@D)
	@echo "CC kernel $*"
	@$(COMPILE) $(KERNEL_FLAGS) $(call variant_flags,$*) -c $< -o $@

$(BUILD)/variants.o: tools/build/variants.sh $(BUILD)/settings $(BUILD)/lists
	@$< table $(VARIANTS) | $(COMPILE) -x c -c - -o $@

$(BUILD)/embedded.o: tools/build/embed.sh $(EMBEDDED) $(FONT) $(BUILD)/settings $(BUILD)/lists
	@echo '$(CC)' "$$($(CC) -dumpversion)" '$(CFLAGS) $(KERNEL_FLAGS)' >$(BUILD)/flags.txt
	@$< $(EMBEDDED) font.ttf=$(FONT) flags.txt=$(BUILD)/flags.txt | $(COMPILE) -x c -c - -o $@

$(BUILD)/libtexelflow.a: $(OBJECTS)
	@rm -f $@
	@$(AR) rcs $@ $^

# It stays loaded, since it may have left MPI to be ended with the program.
$(BUILD)/libtexelflow.so: $(OBJECTS) tools/package/exports.map
	@$(LINK) -shared -Wl,-soname,$(SONAME),-z,nodelete,--as-needed,--version-script=tools/package/exports.map \
		$(OBJECTS) $(LIBRARIES) -o $@
	@ln -sf libtexelflow.so $(BUILD)/$(SONAME)

# For the Python package: the library without simulations, and so without HDF5, GDAL and MPI.
KERNEL_OBJECTS := $(filter $(addprefix $(BUILD)/,core/program/% tools/library/context.o tools/library/program.o core/base/version.o),$(OBJECTS)) \
	$(BUILD)/cluster/without_mpi.o
$(BUILD)/libtexelflow-kernels.so: $(KERNEL_OBJECTS) $(BUILD)/libtexelflow.a tools/package/exports.map
	@$(LINK) -shared -Wl,-z,nodelete,-z,defs,--as-needed,--version-script=tools/package/exports.map \
		$(filter-out %.map,$^) $(LIBRARIES) -o $@

$(BUILD)/texelflow: $(TOOL_OBJECTS) $(BUILD)/libtexelflow.a
	@echo "LD $@"
	@$(LINK) $(PLAIN_KERNELS) $^ $(LIBRARIES) -o $@

COMPILE_ALL := $(BUILD)/tests/glsl/compile_all
$(TEST_PROGRAMS) $(COMPILE_ALL): %: %.o $(TEST_OBJECTS) $(BUILD)/libtexelflow.a
	@$(LINK) $(PLAIN_KERNELS) $^ $(LIBRARIES) -lcmocka -o $@

$(BUILD)/by_hand: $(BUILD)/tests/benchmarks/by_hand.o $(BUILD)/libtexelflow.a
	@$(LINK) $^ $(LIBRARIES) -o $@

-include $(COMPILE_ALL).d $(BUILD)/cluster/without_mpi.d $(BUILD)/tests/benchmarks/by_hand.d $(OBJECTS:.o=.d) $(TOOL_OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d) $(TEST_PROGRAMS:=.d)

include tools/web/web.mk

# ---- Using and checking

demo: $(BUILD)/texelflow
	$< example city >$(BUILD)/city.yaml
	$< run $(BUILD)/city.yaml --out $(BUILD)/demo --overwrite

test-programs: $(TEST_PROGRAMS) $(BUILD)/by_hand

test: all test-programs
	@PYTHON=$(PYTHON) MPI=$(MPI) tests/run.sh $(BUILD) $(TEST_PROGRAMS)

$(BUILD)/shims/libintel_noop_drm_shim.so: tests/glsl/drm_shims.sh
	@$< $(@D)

old-gpus: all $(COMPILE_ALL) $(BUILD)/tests/core/solver/test_agreement $(BUILD)/shims/libintel_noop_drm_shim.so
	@tests/glsl/old_gpus.sh $(BUILD)

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
sanitize: $(VARIANTS:%=$(BUILD)/variants/%.o)
	+@SANITIZED=$(BUILD) $(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g1 $(SANITIZERS)' KERNEL_FLAGS= test

# Each reader for FUZZ_SECONDS, from the samples in tests/fuzz. It needs clang and libclang-rt-dev.
FUZZ_SECONDS ?= 600
FUZZED := $(filter-out %/embedded.c,$(wildcard core/base/*.c core/config/*.c core/case/*.c core/geometry/*.c)) \
	$(filter-out %_gdal.c %_assimp.c,$(wildcard core/gis/*.c)) $(wildcard core/gis/without_*.c) core/solver/statistics.c core/solver/emitter.c core/solver/wind_ramp.c tests/support/readers.c
FUZZ := clang $(filter-out -fopenmp,$(LANGUAGE)) -O1 -g1 $(SANITIZERS)
fuzz: fuzz-case fuzz-units fuzz-table
$(BUILD)/fuzz/%.o: %.c $(wildcard core/*/*.h)
	@mkdir -p $(@D)
	@$(FUZZ) -fsanitize=fuzzer-no-link -c $< -o $@
fuzz-%: tests/fuzz/fuzz.c $(FUZZED:%.c=$(BUILD)/fuzz/%.o)
	@mkdir -p $(BUILD)/fuzz/$*.corpus
	@$(FUZZ) -fsanitize=fuzzer -DREADER=try_$* $^ -Wl,--as-needed $(LIBRARIES) -o $(BUILD)/fuzz/$*
	$(BUILD)/fuzz/$* -max_total_time=$(FUZZ_SECONDS) -timeout=20 -artifact_prefix=$(BUILD)/fuzz/ $(BUILD)/fuzz/$*.corpus tests/fuzz/$*

C_FILES = $(shell find core glsl cuda cluster tools tests docs -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.glsl')
LINTERS := $(BUILD)/linters/bin

PYTHON_FILES = $(shell find tools tests docs -name '*.py' -o -name '*.ipynb')
TYPED_FILES = $(filter-out tests/% %.ipynb,$(PYTHON_FILES))

$(LINTERS)/ruff:
	@$(PYTHON) -m venv --system-site-packages $(BUILD)/linters
	@$(LINTERS)/pip install -q --ignore-installed ruff==0.6.9 mypy==1.11.2

format: $(LINTERS)/ruff
	@clang-format -i $(C_FILES)
	@$(LINTERS)/ruff format -q --no-cache $(PYTHON_FILES)

TIDIED = $(filter-out core/cpu/variant.c,$(filter %.c,$(C_FILES)))
lint: $(LINTERS)/ruff lint-javascript $(addprefix tidy/,$(TIDIED)) $(addprefix tidy-kernel/,$(VARIANTS))
	@clang-format --dry-run --Werror $(C_FILES)
	@$(LINTERS)/ruff format -q --no-cache --diff $(PYTHON_FILES)
	@$(LINTERS)/ruff check -q --no-cache $(PYTHON_FILES)
	$(if $(TYPED_FILES),@$(LINTERS)/mypy --strict --cache-dir=$(BUILD)/mypy $(TYPED_FILES))
	@shellcheck .ci/run tools/*/*.sh tools/package/completion.bash tests/run.sh tests/glsl/*.sh
	@echo "Lint is clean."

# The analyzer follows paths through a function until its budget of nodes is spent, by default 225,000.
TIDY := clang-tidy --quiet $(addprefix --extra-arg=,-fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=40000)
tidy/%: FORCE
	@$(TIDY) $* -- $(LANGUAGE)
tidy-kernel/%: FORCE
	@$(TIDY) core/cpu/variant.c -- $(LANGUAGE) $(call variant_flags,$*)

# ---- Installing and packaging

$(BUILD)/texelflow.1: tools/package/manual.sh $(BUILD)/texelflow
	@$^ >$@

ROOT = "$(DESTDIR)$(PREFIX)"
LIBRARY_ROOT = "$(DESTDIR)$(LIBDIR)"
install: all $(BUILD)/texelflow.1
	@{ printf '%s\n' 'version=$(VERSION)' 'includedir=$(PREFIX)/include' 'libdir=$(LIBDIR)'; \
		cat tools/package/texelflow.pc.in; } | install -Dm 644 /dev/stdin $(LIBRARY_ROOT)/pkgconfig/texelflow.pc
	install -Dm 755 $(BUILD)/texelflow $(ROOT)/bin/texelflow
	install -Dm 644 $(BUILD)/libtexelflow.so $(LIBRARY_ROOT)/libtexelflow.so.$(VERSION)
	ln -sf libtexelflow.so.$(VERSION) $(LIBRARY_ROOT)/$(SONAME)
	ln -sf $(SONAME) $(LIBRARY_ROOT)/libtexelflow.so
	install -Dm 644 core/include/texelflow.h $(ROOT)/include/texelflow.h
	install -Dm 644 $(BUILD)/texelflow.1 $(ROOT)/share/man/man1/texelflow.1
	install -Dm 644 tools/package/completion.bash $(ROOT)/share/bash-completion/completions/texelflow
	@find README.md CHANGELOG.md CONTRIBUTING.md CITATION.cff LICENSE docs -type f -name '*.*' -o -name LICENSE | \
		while read -r file; do install -Dm 644 "$$file" $(ROOT)/share/doc/texelflow/"$$file" || exit; done
	@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then ldconfig; fi

uninstall:
	rm -f $(addprefix $(ROOT)/,bin/texelflow include/texelflow.h share/man/man1/texelflow.1 \
		share/bash-completion/completions/texelflow)
	rm -f $(addprefix $(LIBRARY_ROOT)/,libtexelflow.so $(SONAME) libtexelflow.so.$(VERSION) pkgconfig/texelflow.pc)
	rm -rf $(ROOT)/share/doc/texelflow

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=texelflow-$(VERSION)/ -o $(BUILD)/texelflow-$(VERSION).tar.gz HEAD

deb: all
	rm -rf $(BUILD)/package
	+@$(MAKE) --no-print-directory -s install DESTDIR=$(BUILD)/package/debian/texelflow PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	tools/package/deb.sh $(BUILD)/package $(VERSION) $(BUILD)

clean:
	rm -rf $(BUILD)

help:
	@echo "make              build $(BUILD)/texelflow and the library"
	@echo "make deps GOAL    install the Debian packages that GOAL needs, then make it"
	@echo "make demo         run a generated city, and leave pictures in $(BUILD)/demo"
	@echo "make test         run the tests on every back end that this machine has"
	@echo "make web          build the site in $(BUILD)/web; 'make test-web' drives it in Chromium"
	@echo "make old-gpus     build every kernel with Mesa's drivers for old GPUs, and test on Zink"
	@echo "make sanitize     run most of them under AddressSanitizer and UndefinedBehaviorSanitizer"
	@echo "make fuzz         run the readers of cases, units and tables under libFuzzer"
	@echo "make format       format the code; 'make lint' checks it"
	@echo "make install      copy the command, the library and the manual to $(PREFIX); 'make uninstall' removes them"
	@echo "make dist         pack the last commit as a source archive in $(BUILD)"
	@echo "make deb          make a Debian package in $(BUILD)"
	@echo "Settings: BUILD, PREFIX, LIBDIR, DESTDIR, CC, CFLAGS, FONT (a TrueType file), and EGL=no, GDAL=no, ASSIMP=no, MICROHTTPD=no or MPI=no to leave one out"

endif
