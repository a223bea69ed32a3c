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
COMMANDS = $(sort $(wildcard cmd/*.c))
TOOLS = $(COMMANDS:cmd/%.c=%) lean-profile
COMPLETIONS = $(BUILD)/completions/profpipe.bash $(BUILD)/completions/profpipe.zsh
BINARIES = $(TOOLS:%=$(BUILD)/bin/%)
LIBRARY = $(BUILD)/libprofpipe.a
LIBRARY_SOURCES = $(sort $(wildcard common/*/*.c common/*/*/*.c))
MANUALS = $(wildcard man/*.[157])
HARNESSES = $(notdir $(wildcard tests/fuzz/inputs/*))
TEST_PROGRAMS = $(HARNESSES:%=$(BUILD)/tests/fuzz/%) $(BUILD)/tests/bench/accuracy \
	$(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
C_FILES = $(wildcard cmd/*.c common/*/*.[ch] common/*/*/*.[ch] tests/*/*.[ch] \
	tests/data/programs/*.c)
SHELL_FILES = .ci/run $(filter-out %.zsh,$(wildcard scripts/*)) \
	tests/run tests/fuzz/run tests/bench/run \
	$(wildcard tests/*.bats tests/*.bash tests/*/*.bats tests/*/*.bash tests/mocks/*)

all: $(BINARIES) $(COMPLETIONS) ## build the tools into build/bin

# In `make -j deps test`, nothing may be compiled before the packages are there.
$(BUILD)/obj/%.o: %.c Makefile | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# A refusal names the tools that read a format: those that include its read.h, converters first.
CONVERTERS = $(sort $(wildcard cmd/*2*.c))
READERS = $(BUILD)/gen/readers.inc

$(READERS): cmd $(COMMANDS) Makefile
	@mkdir -p $(@D)
	grep '^#include "format/.*/read.h"' $(CONVERTERS) $(filter-out $(CONVERTERS),$(COMMANDS)) | \
		sed 's|cmd/\(.*\)\.c:.*"format/\(.*\)/read.h"|{"\2", "\1"},|' >$@

$(BUILD)/obj/common/format/sniff.o: $(READERS)

# Appended, since objects of different folders share names.
$(LIBRARY): $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o)
	rm -f $@
	$(AR) qcs $@ $^

# The commands that include a header, given as a pattern for grep -E.
users_of = $(patsubst cmd/%.c,$(BUILD)/bin/%,$(shell grep -lE 'include "($(1))' $(COMMANDS)))

LIBS = -lz
$(call users_of,graph/unfold): LIBS += -lm
$(call users_of,format/fxprof/|view/report_json): LIBS += -ljansson
$(BUILD)/tests/%: LIBS += -lm -ljansson

define LINK
@mkdir -p $(@D)
$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)
endef

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(LIBRARY)
	$(LINK)

$(BUILD)/bin/lean-profile: scripts/lean-profile
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/completions/%: scripts/% cmd Makefile
	@mkdir -p $(@D)
	sed 's/@TOOLS@/$(TOOLS)/' $< >$@

$(HARNESSES:%=$(BUILD)/tests/fuzz/%): $(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o \
		$(BUILD)/obj/tests/fuzz/entry.o $(BUILD)/obj/tests/unit/check.o $(LIBRARY)
	$(LINK)

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/obj/tests/unit/check.o $(LIBRARY)
	$(LINK)

programs: all $(TEST_PROGRAMS)

deps: ## install what building, the demo and the tests need, if it is missing
	@scripts/deps build $(if $(filter demo,$(MAKECMDGOALS)),$(filter test,$(MAKECMDGOALS)),test)

demo: all ## profile a program live, and a recording of a Lean program, through the pipe
	@CC='$(CC)' scripts/demo $(BUILD)

test: programs ## run the bats suite and the unit tests
	tests/run $(BUILD) tests

# The installation tests build their own copy, and a sanitizer cannot run under a cap on memory.
sanitize: ## run the tests under ASan and UBSan
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZERS)' programs
	tests/run $(BUILD)/sanitize --filter-tags '!plain-build' tests

interop: programs ## install and run the real producers and consumers
	@scripts/deps build test interop
	tests/run $(BUILD) tests/interop

lint: $(READERS) ## check the format, run the linters, and build with warnings as errors
	@scripts/deps build lint
	clang-format --dry-run --Werror $(C_FILES)
	printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P 4 -I {} clang-tidy --quiet {} -- $(LANGUAGE)
	scripts/check-includes common
	shellcheck -x $(SHELL_FILES)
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

bench: programs ## time each tool beside its peer; see tests/bench/README.md
	@scripts/deps build interop bench
	tests/bench/run $(BUILD)

BINDIR = $(DESTDIR)$(PREFIX)/bin
MANDIR = $(DESTDIR)$(PREFIX)/share/man
BASHDIR = $(DESTDIR)$(PREFIX)/share/bash-completion/completions
ZSHDIR = $(DESTDIR)$(PREFIX)/share/zsh/site-functions

install: all ## install under DESTDIR and PREFIX (/usr/local)
	mkdir -p "$(BINDIR)" "$(MANDIR)/man1" "$(MANDIR)/man5" "$(MANDIR)/man7" "$(BASHDIR)" "$(ZSHDIR)"
	install -m 755 $(BINARIES) "$(BINDIR)"
	for page in $(MANUALS); do install -m 644 $$page "$(MANDIR)/man$${page##*.}" || exit; done
	for tool in $(TOOLS); do \
		install -m 644 $(BUILD)/completions/profpipe.bash "$(BASHDIR)/$$tool" || exit; \
	done
	install -m 644 $(BUILD)/completions/profpipe.zsh "$(ZSHDIR)/_profpipe"

uninstall: ## remove what install put there
	for tool in $(TOOLS); do rm -f "$(BINDIR)/$$tool" "$(BASHDIR)/$$tool" || exit; done
	for page in $(notdir $(MANUALS)); do rm -f "$(MANDIR)/man$${page##*.}/$$page" || exit; done
	rm -f "$(ZSHDIR)/_profpipe"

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

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)

.PHONY: all programs deps demo test sanitize interop lint fuzz fuzzers $(HARNESSES:%=fuzz-%) \
	bench install uninstall dist clean help
.SECONDARY:
.DELETE_ON_ERROR:
