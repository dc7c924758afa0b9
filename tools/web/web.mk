# `make web`: the site, in $(SITE). The main Makefile includes this. docs/browser.md describes the site.

SITE := $(BUILD)/web
WASM := $(BUILD)/wasm
CODEMIRROR := /usr/share/javascript/codemirror

# Debian's Emscripten, ESLint and TypeScript look for their modules here, which only Debian's own Node.js knows.
export NODE_PATH := /usr/share/nodejs

# The layers up to the case, and the fragment back end. What needs HDF5, GDAL or Linux stays out.
WASM_SOURCES := $(wildcard $(addprefix core/,$(addsuffix /*.c,base config arrays device parallel language program solver geometry gis case)))
WASM_SOURCES := $(filter-out %/hdf.c %/offline.c %/voxel_file.c %/draft.c %/prepare.c,$(call choose,no,gdal,$(call choose,no,assimp,$(WASM_SOURCES)))) \
	core/plot/scale.c core/plot/channel_picture.c core/simulation/snapshot.c $(wildcard tools/web/*.c) \
	$(patsubst %,glsl/%.c,atlas draw dummy_test feedback_copy field fragment link page_ranges program queue shader state transfer)
WASM_OBJECTS := $(WASM_SOURCES:%.c=$(WASM)/%.o) $(WASM)/embedded.o
WASM_COMPILE = emcc -std=c11 -D_GNU_SOURCE -O2 -I. -Icore/include -isystem $(WASM)/libraries/include $(CPPFLAGS) -MMD -MP

# The native build checks all other files.
$(WASM)/tools/web/%.o: WASM_COMPILE += $(filter-out %truncation,$(WARNINGS)) -Wno-missing-field-initializers

$(WASM)/libraries/libraries.a: tools/web/libraries.sh
	@echo "Building the site's libraries"
	@$< $(@D)

$(WASM)/%.o: %.c $(WASM)/libraries/libraries.a
	@mkdir -p $(@D)
	@echo "EMCC $<"
	@$(WASM_COMPILE) -c $< -o $@

$(WASM)/embedded.c: tools/build/embed.sh $(wildcard core/kernels/*/*.h glsl/*.glsl)
	@mkdir -p $(@D)
	@$^ >$@

$(WASM)/embedded.o: $(WASM)/embedded.c
	@$(WASM_COMPILE) -c $< -o $@

$(WASM)/texelflow.js: $(WASM_OBJECTS) $(WASM)/libraries/libraries.a
	@echo "LD $@"
	@emcc -O2 $^ -o $@ -sMODULARIZE -sEXPORT_NAME=createModule -sENVIRONMENT=worker -sDYNAMIC_EXECUTION=0 \
		-sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB \
		-sEXPORTED_FUNCTIONS=_txf_web_answer -sEXPORTED_RUNTIME_METHODS=ccall,FS,GL

-include $(WASM_OBJECTS:.o=.d)

.PHONY: web test-web lint-javascript
web: $(WASM)/texelflow.js
	@rm -rf $(SITE) && mkdir -p $(SITE)/licences
	@cp $(WASM)/texelflow.js $(WASM)/texelflow.wasm $(filter-out %.ts,$(wildcard tools/web/site/*)) core/plot/page.css $(SITE)
	@cat $(addprefix $(CODEMIRROR)/,lib/codemirror.js mode/clike/clike.js mode/yaml/yaml.js) >$(SITE)/codemirror.js
	@cp $(CODEMIRROR)/lib/codemirror.css $(SITE)
	@cp $(WASM)/libraries/licences/* $(SITE)/licences
	@for package in libjs-codemirror emscripten; do cp /usr/share/doc/$$package/copyright $(SITE)/licences/$$package.txt; done
	@$(PYTHON) -B tools/web/manual.py $(SITE)
	@$(PYTHON) -B tools/web/catalogue.py >$(SITE)/catalogue.json
	@echo "The site is in $(SITE). To see it: python3 -m http.server -b localhost -d $(SITE)"

test-web: web $(BUILD)/texelflow
	@TEXELFLOW=$(BUILD)/texelflow $(PYTHON) -B -m pytest -p no:cacheprovider -q -rs tests/tools/web

TSC := tsc --allowJs --checkJs --noEmit --strict --target es2020 --typeRoots tools/web/site tools/web/site/types.d.ts
lint-javascript:
	@eslint --format unix tools
	@$(TSC) --lib es2021,dom,dom.iterable $(filter-out %/worker.js,$(wildcard tools/web/site/*.js))
	@$(TSC) --lib es2021,webworker tools/web/site/worker.js
