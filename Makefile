# `make help` lists the targets. Everything built goes under $(BUILD). Needs GNU make.

CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
BUILD = build
FUZZ_SECONDS = 300

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers
# Fused multiply-add would let estimated stacks differ between processors.
LANGUAGE = -std=c11 -D_POSIX_C_SOURCE=200809L -ffp-contract=off -Icommon -I$(BUILD)/gen
SANITIZERS = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

VERSION = $(shell sed -n 's/.*define VERSION "\(.*\)"/\1/p' common/base/cli.c)

all: ## build the tools into build/bin

# In `make -j deps test`, the packages must be there before anything is looked for or compiled. Make
# first remakes what it includes, and then starts again.
ifeq ($(filter deps,$(MAKECMDGOALS))$(MAKE_RESTARTS),deps)
include $(BUILD)/gen/deps.mk
$(BUILD)/gen/deps.mk: deps
	@mkdir -p $(@D) && touch $@
else
include cmd/valgrind/rules.mk
endif

LEFT_OUT = $(if $(HAS_RECORDER),,cmd/cg-record.c common/record/% man/cg-record.1)
COMMANDS = $(filter-out $(LEFT_OUT),$(sort $(wildcard cmd/*.c)))
TOOLS = $(COMMANDS:cmd/%.c=%) lean-profile
COMPLETIONS = $(BUILD)/completions/profpipe.bash $(BUILD)/completions/profpipe.zsh
LEAN_DRIVER = $(BUILD)/share/profpipe/Declarations.lean
BINARIES = $(TOOLS:%=$(BUILD)/bin/%)
LIBRARY = $(BUILD)/libprofpipe.a
LIBRARY_SOURCES = $(filter-out $(LEFT_OUT),$(sort $(wildcard common/*/*.c common/*/*/*.c)))
MANUALS = $(filter-out $(LEFT_OUT),$(wildcard man/*.[157]))
HARNESSES = $(notdir $(wildcard tests/fuzz/inputs/*))
TEST_PROGRAMS = $(HARNESSES:%=$(BUILD)/tests/fuzz/%) $(BUILD)/tests/bench/accuracy \
	$(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
C_FILES = $(wildcard cmd/*.c cmd/*/*.[ch] cmd/*/*/*.[ch] common/*/*.[ch] common/*/*/*.[ch] tests/*/*.[ch] \
	tests/bench/*.cc tests/data/programs/*.c tests/data/programs/*.cc \
	$(foreach folder,memory scenes,$(addprefix tests/data/programs/$(folder)/*.,c cc h)))
SHELL_FILES = .ci/run $(filter-out %.lean %.zsh scripts/node,$(wildcard scripts/*)) \
	tests/run tests/fuzz/run tests/bench/run \
	$(wildcard tests/*.bats tests/*.bash tests/*/*.bats tests/*/*.bash tests/mocks/*)

all: $(BINARIES) $(LEAN_DRIVER) $(COMPLETIONS)

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The flame graph's style and script, as bytes for C. main.js says how its modules become one script.
FLAME = common/view/flame
FLAME_SCRIPTS = $(FLAME)/script/tree.js \
	$(filter-out %/tree.js %/main.js,$(sort $(wildcard $(FLAME)/script/*.js))) $(FLAME)/script/main.js
EMBEDDED = $(BUILD)/gen/flame_style.inc $(BUILD)/gen/flame_script.inc

$(BUILD)/gen/flame_style.inc: $(FLAME)/style.css
$(BUILD)/gen/flame_script.inc: $(FLAME_SCRIPTS) $(FLAME)/script
$(EMBEDDED): Makefile
	@mkdir -p $(@D)
	LC_ALL=C sed -e 's/^ *//; s/^export //; /^import /d; /^\/\//d; /^$$/d; /^\/\*.*\*\/$$/d' \
		-e '/^\/\*/,/\*\/$$/d' $(filter %.css %.js,$^) | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g' >$@

$(BUILD)/obj/$(FLAME)/write.o: $(EMBEDDED)

# Appended, since objects of different folders share names.
$(LIBRARY): $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o) $(RECORDER_CHECK)
	rm -f $@
	$(AR) qcs $@ $(filter %.o,$^)

LIBS = -ljansson -lz -lm -pthread

define LINK
@mkdir -p $(@D)
$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)
endef

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(LIBRARY)
	$(LINK)

$(BUILD)/bin/lean-profile: scripts/lean-profile
$(LEAN_DRIVER): scripts/Declarations.lean
$(BUILD)/bin/lean-profile $(LEAN_DRIVER):
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/completions/%: scripts/% cmd Makefile $(RECORDER_CHECK)
	@mkdir -p $(@D)
	sed 's/@TOOLS@/$(TOOLS)/' $< >$@

$(HARNESSES:%=$(BUILD)/tests/fuzz/%): $(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o \
		$(BUILD)/obj/tests/fuzz/entry.o $(BUILD)/obj/tests/unit/check.o $(LIBRARY)
	$(LINK)

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/obj/tests/unit/check.o $(LIBRARY)
	$(LINK)

$(BUILD)/tests/unit/heap_test: $(BUILD)/obj/tests/unit/host.o \
	$(patsubst %,$(BUILD)/obj/cmd/valgrind/model/%.o,heap blocks tree map)

$(BUILD)/tests/unit/recorder_test: $(BUILD)/obj/tests/unit/host.o \
	$(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard cmd/valgrind/model/*.c))

programs: all $(TEST_PROGRAMS)

deps: ## install what building, the demo and the tests need, if it is missing
	@scripts/deps build $(if $(filter demo,$(MAKECMDGOALS)),$(filter test,$(MAKECMDGOALS)),test)

demo: all ## profile a sample program: a report, annotated source and a flame graph
	@CC='$(CC)' scripts/demo $(BUILD)

# Tests build with every processor, unless make was given a -j. Some tests only wait, so they run one
# file more than that at a time.
JOBS := $(shell getconf _NPROCESSORS_ONLN)
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j $(JOBS))
RUN_TESTS = tests/run -j $$(($(JOBS) + 1))

# Beside another goal, two makes must not build the same files.
test: $(if $(filter-out deps test,$(MAKECMDGOALS)),programs)
test: ## run the bats suite and the unit tests
	$(MAKE) $(PARALLEL) programs
	$(RUN_TESTS) $(BUILD) tests/*.bats

# The installation tests build their own copy, and a sanitizer cannot run under a cap on memory.
sanitize: ## run the tests under ASan and UBSan
	$(MAKE) $(PARALLEL) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZERS)' programs
	$(RUN_TESTS) -t '!plain-build' $(BUILD)/sanitize tests/*.bats

newest: ## test with conda-forge's newest gcc, clang and Valgrind, or its VALGRIND_VERSION
	@scripts/deps build test interop
	+scripts/test-newest $(BUILD)/newest $(VALGRIND_VERSION)

# What lints the flame graph's script, drives a browser, and opens Firefox profiles.
# Building needs none of it.
NODE_MODULES = $(BUILD)/node/node_modules

$(BUILD)/node/installed: scripts/node/package.json scripts/node/package-lock.json
	@scripts/deps node
	@mkdir -p $(@D)
	cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

interop: programs $(BUILD)/node/installed ## install and run the real producers and consumers
	@scripts/deps build test interop
	tests/run $(BUILD) tests/interop/*.bats

lint: $(EMBEDDED) $(BUILD)/node/installed ## check the format, run the linters, and build with warnings as errors
	@scripts/deps build lint
	clang-format --dry-run --Werror $(C_FILES)
	printf '%s\n' $(filter %.c,$(C_FILES)) | \
		xargs -P 4 -I {} clang-tidy --quiet {} -- $(LANGUAGE) $(VALGRIND_FLAGS)
	clang-tidy --quiet $(filter %.cc,$(C_FILES)) --
	scripts/check-includes common
	shellcheck -x $(SHELL_FILES)
	NODE_PATH=$(NODE_MODULES) $(NODE_MODULES)/.bin/eslint --config scripts/node/eslint.config.js \
		--max-warnings 0 common scripts tests
	$(NODE_MODULES)/.bin/tsc --project scripts/node
	zsh -n scripts/profpipe.zsh
	mandoc -T lint -W warning $(MANUALS)
	$(MAKE) BUILD=$(BUILD)/gcc CC=gcc CFLAGS='-O2 -Werror' programs
	$(MAKE) BUILD=$(BUILD)/clang CC=clang CFLAGS='-O2 -Werror' programs

fuzz: $(HARNESSES:%=fuzz-%) ## fuzz each reader for FUZZ_SECONDS; fuzz-NAME fuzzes one

fuzzers:
	@scripts/deps build fuzz
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CPPFLAGS=-DFUZZING LDFLAGS=-fsanitize=fuzzer \
		CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link' $(HARNESSES:%=$(BUILD)/fuzz/tests/fuzz/%)

$(HARNESSES:%=fuzz-%): fuzz-%: fuzzers
	tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $*

bench: programs $(BUILD)/node/installed ## time each tool beside its peer; see tests/bench/README.md
	@scripts/deps build interop bench
	tests/bench/run $(BUILD)

BINDIR = $(DESTDIR)$(PREFIX)/bin
TOOLDIR = $(DESTDIR)$(PREFIX)/libexec/profpipe
DATADIR = $(DESTDIR)$(PREFIX)/share/profpipe
MANDIR = $(DESTDIR)$(PREFIX)/share/man
DOCDIR = $(DESTDIR)$(PREFIX)/share/doc/profpipe
BASHDIR = $(DESTDIR)$(PREFIX)/share/bash-completion/completions
ZSHDIR = $(DESTDIR)$(PREFIX)/share/zsh/site-functions

install: all ## install under DESTDIR and PREFIX (/usr/local)
	mkdir -p "$(BINDIR)" "$(MANDIR)/man1" "$(MANDIR)/man5" "$(MANDIR)/man7" "$(DOCDIR)" \
		"$(DATADIR)" "$(BASHDIR)" "$(ZSHDIR)"
	install -m 755 $(BINARIES) "$(BINDIR)"
	install -m 644 $(LEAN_DRIVER) "$(DATADIR)"
	for page in $(MANUALS); do install -m 644 $$page "$(MANDIR)/man$${page##*.}" || exit; done
	install -m 644 man/CHANGELOG.md "$(DOCDIR)"
	for tool in $(TOOLS); do \
		install -m 644 $(BUILD)/completions/profpipe.bash "$(BASHDIR)/$$tool" || exit; \
	done
	install -m 644 $(BUILD)/completions/profpipe.zsh "$(ZSHDIR)/_profpipe"
ifdef HAS_RECORDER
	mkdir -p "$(TOOLDIR)"
	install -m 755 $(RECORDER) "$(TOOLDIR)"
	ln -sf "$$(readlink $(PRELOAD))" "$(TOOLDIR)/$(notdir $(PRELOAD))"
endif

# Valgrind may have gone since.
uninstall: LEFT_OUT =
uninstall: ## remove what install put there
	for tool in $(TOOLS); do rm -f "$(BINDIR)/$$tool" "$(BASHDIR)/$$tool" || exit; done
	for page in $(notdir $(MANUALS)); do rm -f "$(MANDIR)/man$${page##*.}/$$page" || exit; done
	rm -f "$(ZSHDIR)/_profpipe"
	rm -rf "$(TOOLDIR)" "$(DATADIR)" "$(DOCDIR)"

DIST = profpipe-$(VERSION)

dist: ## make a source archive in build/
	rm -rf $(BUILD)/$(DIST)
	mkdir -p $(BUILD)/$(DIST)
	cp -R .ci .clang-format .clang-tidy .gitignore Makefile README.md cmd common man scripts tests \
		$(BUILD)/$(DIST)
	tar -czf $(BUILD)/$(DIST).tar.gz -C $(BUILD) $(DIST)
	rm -rf $(BUILD)/$(DIST)

clean: ## remove build/
	rm -rf $(BUILD)

help: ## show this list
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  %-10s %s\n", $$1, $$2 }' Makefile

-include $(wildcard $(addprefix $(BUILD)/obj/,*/*.d */*/*.d */*/*/*.d))

.PHONY: all always programs deps demo test sanitize newest interop lint fuzz fuzzers $(HARNESSES:%=fuzz-%) \
	bench install uninstall dist clean help
.SECONDARY:
.DELETE_ON_ERROR:
