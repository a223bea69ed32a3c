# The Makefile's rules for cg-record's Valgrind tool. They set HAS_RECORDER if it can be built.

PKG_CONFIG ?= pkg-config
valgrind_says = $(shell $(PKG_CONFIG) $(1) valgrind 2>/dev/null)
PLATFORM := $(call valgrind_says,--variable=platform)
VALGRIND_LIBDIR = $(call valgrind_says,--variable=libdir)/valgrind
VALGRIND_NAMES = $(subst -, ,$(PLATFORM))
VALGRIND_FLAGS := $(patsubst -I%,-isystem %,$(call valgrind_says,--cflags)) \
	-DVGA_$(firstword $(VALGRIND_NAMES))=1 -DVGO_$(lastword $(VALGRIND_NAMES))=1 \
	-DVGP_$(subst -,_,$(PLATFORM))=1 -DVGPV_$(subst -,_,$(PLATFORM))_vanilla=1

RECORDER_SOURCES = $(wildcard cmd/valgrind/*.c cmd/valgrind/model/*.c)
RECORDER = $(BUILD)/libexec/profpipe/cg-record-$(PLATFORM)
PRELOAD = $(BUILD)/libexec/profpipe/vgpreload_core-$(PLATFORM).so

# The tool has no libc, and is linked as Valgrind's own are.
RECORDER_FLAGS = $(LANGUAGE) $(VALGRIND_FLAGS) -fno-pie -fno-stack-protector -fno-builtin \
	-fno-strict-aliasing
RECORDER_LIBS = -static -nodefaultlibs -nostartfiles -u _start -Wl,--build-id=none \
	-Wl,-Ttext-segment=$(call valgrind_says,--variable=valt_load_address) \
	$(call valgrind_says,--libs) $(wildcard $(VALGRIND_LIBDIR)/libgcc-sup-$(PLATFORM).a)

# Changes when Valgrind does. It holds checksums, since a package's files keep the times at which
# they were built, which may be older than our objects.
VALGRIND_STAMP = $(BUILD)/gen/valgrind.stamp

$(VALGRIND_STAMP): always
	@mkdir -p $(@D)
	@{ echo '$(VALGRIND_FLAGS) $(RECORDER_LIBS)'; \
		cksum $(wildcard $(VALGRIND_LIBDIR)/lib*-$(PLATFORM).a \
			$(call valgrind_says,--variable=includedir)/*.h) </dev/null; } >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

# valgrind.pc may be installed without the tool headers, and those may be of a version that the
# tool does not compile with. So the check is a trial build. One that failed is tried again at each
# make, and leaves the empty file untouched, or make would restart for ever.
RECORDER_CHECK = $(BUILD)/gen/recorder.mk
RECORDER_LOG = $(BUILD)/gen/recorder.log

ifneq ($(filter-out clean deps dist help uninstall,$(or $(MAKECMDGOALS),all)),)
-include $(RECORDER_CHECK) $(wildcard $(BUILD)/recorder/*.d $(BUILD)/recorder/model/*.d)
endif

$(RECORDER_CHECK): $(VALGRIND_STAMP) $(if $(HAS_RECORDER),,always)
	@if { $(PKG_CONFIG) --print-errors --exists valgrind && $(CC) $(RECORDER_FLAGS) -o $@.out \
			$(RECORDER_SOURCES) $(RECORDER_LIBS); } >$(RECORDER_LOG) 2>&1; then \
		rm $@.out && echo 'HAS_RECORDER = yes' >$@; \
	elif [ -s $@ ] || [ ! -e $@ ]; then \
		: >$@; \
	fi

ifdef HAS_RECORDER
all: $(RECORDER) $(PRELOAD)
else
all:
	@rm -rf $(BUILD)/bin/cg-record $(BUILD)/libexec/profpipe
	@echo "cg-record is left out: it does not build against Valgrind's tool headers, as" \
		"$(RECORDER_LOG) shows. Install valgrind and pkgconf on Debian or Arch, or" \
		"valgrind-devel, valgrind-tools-devel and pkgconf on Fedora."
endif

# Of the user's flags, this leaves out those that need a run-time library, or ask for another kind
# of executable. The core's macros are GNU C.
$(BUILD)/recorder/%.o: cmd/valgrind/%.c $(VALGRIND_STAMP) Makefile cmd/valgrind/rules.mk
	@mkdir -p $(@D)
	$(CC) $(RECORDER_FLAGS) $(filter-out -Wpedantic,$(WARNINGS)) $(filter -O% -g% -Werror,$(CFLAGS)) \
		-MMD -MP -c -o $@ $<

$(RECORDER): $(RECORDER_SOURCES:cmd/valgrind/%.c=$(BUILD)/recorder/%.o)
	@mkdir -p $(@D)
	$(CC) -o $@ $^ $(RECORDER_LIBS)

# Valgrind wants this beside the tool when VALGRIND_LIB names that folder. Make sees the time of the
# file that a link points to, so it cannot tell when the link is out of date.
$(PRELOAD): always
	@mkdir -p $(@D)
	@ln -sf $(firstword $(wildcard $(call valgrind_says,--variable=prefix)/libexec/valgrind/$(@F)) \
		$(VALGRIND_LIBDIR)/$(@F)) $@
