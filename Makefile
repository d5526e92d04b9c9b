BUILD ?= build
# What `make deps` installs that Debian lacks.
export TEST_TOOLS ?= $(abspath $(BUILD))/tools
CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
	-Wold-style-definition -Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla
SANITIZERS = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
PACKAGES = capstone libelf libdw libxxhash libzstd libpcre2-8 yaml-0.1 lmdb unicorn libcjson zlib

# Asked once, and not before a recipe needs the answer: `make deps run` installs pkg-config first.
PACKAGE_CFLAGS = $(eval PACKAGE_CFLAGS := $$(patsubst -I%,-isystem %,$$(shell pkg-config --cflags $(PACKAGES))))$(PACKAGE_CFLAGS)
PACKAGE_LIBS = $(eval PACKAGE_LIBS := $$(shell pkg-config --libs $(PACKAGES)))$(PACKAGE_LIBS)
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -I. -Icore -I$(BUILD)/generated $(PACKAGE_CFLAGS) $(WARNINGS) $(CPPFLAGS)
# Debian keeps libclang out of the compiler's paths. Elsewhere, name the prefix that holds include/clang-c.
LLVM_PREFIX ?= $(patsubst %/include/clang-c,%,$(lastword /usr/include/clang-c $(sort $(wildcard /usr/lib/llvm-*/include/clang-c))))
LDLIBS = $(PACKAGE_LIBS) -lcsv -lm

CORE_SOURCES := $(sort $(shell find base core -name '*.c'))
HARNESS_SOURCES := $(sort $(shell find harness -name '*.c'))
FRONTEND_SOURCES := $(sort $(wildcard frontend/*.c))
TEST_SOURCES := $(sort $(wildcard t/*.c))
TEST_SUPPORT_SOURCES := $(sort $(wildcard t/lib/*.c)) fuzz/targets.c
SOURCES = $(CORE_SOURCES) $(HARNESS_SOURCES) $(FRONTEND_SOURCES) $(TEST_SOURCES) $(TEST_SUPPORT_SOURCES) t/faulty/lifter.c $(wildcard examples/*.c)
HEADERS := $(sort $(shell find base core frontend harness -name '*.h') $(wildcard t/*.h t/lib/*.h))
VERIFIER_SOURCES = $(filter-out harness/verify/identity.c,$(filter harness/verify/% harness/context/%,$(HARNESS_SOURCES)))
SCORER_SOURCES = $(filter-out core/score/identity.c, \
	$(filter core/score/% core/object/% core/isa/%/format.c core/isa/%/listing.c,$(CORE_SOURCES)))

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
CORE_OBJECTS = $(call objects,$(CORE_SOURCES))
HARNESS_OBJECTS = $(call objects,$(HARNESS_SOURCES))
PAGE_FILES = $(wildcard harness/report/page.*)
GENERATED = $(BUILD)/generated/commit.h $(BUILD)/generated/decisions.def \
	$(PAGE_FILES:harness/report/%=$(BUILD)/generated/%.inc)
PROGRAM = $(BUILD)/liftbench
TEST_PROGRAMS = $(patsubst t/%.c,$(BUILD)/t/%.test,$(TEST_SOURCES))
TESTS ?= $(wildcard t/*.t) $(TEST_PROGRAMS)

.PHONY: all deps run test test-plain test-sanitized check baseline compare bisect move-weights bench lint lint-page lint-scripts format clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:
# `make V=1` shows the commands.
$(V).SILENT:

all: $(PROGRAM) $(BUILD)/libliftbench.a

# ---- Building ----

$(PROGRAM): $(HARNESS_OBJECTS) $(CORE_OBJECTS) | $(BUILD)/share/liftbench $(PROGRAM)-frontend
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/frontend/%.o: LAYER_FLAGS = -isystem $(LLVM_PREFIX)/include
$(PROGRAM)-frontend: $(call objects,$(FRONTEND_SOURCES) base/arena.c base/hash.c core/object/names.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -L$(LLVM_PREFIX)/lib -Wl,-rpath,$(LLVM_PREFIX)/lib -lclang -lxxhash

# The program looks for its targets and the bundled corpus here, or in ../share/liftbench once installed.
$(BUILD)/share/liftbench:
	@mkdir -p $@
	ln -sfnr configs $@/configs
	ln -sfnr corpus $@/corpus

# One object in which only the lb_ names are global, so the core's short names clash with nobody's.
$(BUILD)/libliftbench.a: $(CORE_OBJECTS)
	$(LD) -r -o $(BUILD)/libliftbench.o $^
	$(OBJCOPY) --wildcard --keep-global-symbol='lb_*' $(BUILD)/libliftbench.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/libliftbench.o

$(BUILD)/harness/%.o $(BUILD)/t/%.o: LAYER_FLAGS = -Iharness
$(BUILD)/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	@[ ! -t 2 ] || printf '\033[Kcompiling %s\r' $< >&2
	$(CC) $(SOURCE_FLAGS) $(LAYER_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# A test takes from the archive only what it calls, so it may bring its own main.
$(BUILD)/internals.a: $(CORE_OBJECTS) $(HARNESS_OBJECTS) $(call objects,$(TEST_SUPPORT_SOURCES))
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/t/%.test: $(BUILD)/t/%.o $(BUILD)/internals.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

$(BUILD)/liftbench-faulty: $(BUILD)/t/faulty/lifter.o $(HARNESS_OBJECTS) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--wrap=lb_search_start,--wrap=lb_search_bugs,--wrap=lb_infer_signature -o $@ $^ $(LDLIBS)

# Rewritten only when the text changes, so that nothing is rebuilt for nothing.
write_if_changed = mkdir -p $(@D); { $(1); } > $@.new; cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/generated/commit.h: FORCE | $(filter deps,$(MAKECMDGOALS))
	@$(call write_if_changed,scripts/commit-header)

$(BUILD)/generated/decisions.def: FORCE
	@$(call write_if_changed,scripts/list-decisions $(sort $(CORE_SOURCES)))

# A digest of the scorer's machine code. Its sources could change during a build, and leave out its flags.
$(BUILD)/generated/scorer_identity.h: $(call objects,$(SCORER_SOURCES))
	$(LD) -r --strip-debug -o $@.o $^
	echo "#define SCORER_IDENTITY \"$$(sha256sum < $@.o | cut -c1-32)\"" > $@

$(BUILD)/core/score/identity.o: $(BUILD)/generated/scorer_identity.h

# Likewise of the behaviour check's, and of what reads the prototypes for it.
$(BUILD)/generated/verifier_identity.h: $(call objects,$(VERIFIER_SOURCES))
	$(LD) -r --strip-debug -o $@.o $^
	echo "#define VERIFIER_IDENTITY \"$$(sha256sum < $@.o | cut -c1-32)\"" > $@

$(BUILD)/harness/verify/identity.o: $(BUILD)/generated/verifier_identity.h

# A file of the report page, as the elements of a C array.
$(BUILD)/generated/page.%.inc: harness/report/page.%
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@

-include $(patsubst %.o,%.d,$(call objects,$(SOURCES)))

deps:
	@scripts/install-packages scripts/packages.txt
	@scripts/install-geckodriver $(TEST_TOOLS)

clean:
	rm -rf $(BUILD)

# ---- Measuring ----

run: $(PROGRAM)
	$(PROGRAM) run -j $(JOBS) --out reports/latest --force $(RUN_FLAGS)

check: $(PROGRAM)
	$(PROGRAM) run -j $(JOBS) --out reports/check --force --all-targets
	scripts/prove-matches reports/check
	$(PROGRAM) replay -j $(JOBS) reports/check reports/baseline
	$(PROGRAM) check reports/baseline reports/check $(addprefix --allow ,$(wildcard reports/allow.csv)) $(CHECK_FLAGS)

# A target whose compiler is not here keeps the rows that it has.
baseline: $(PROGRAM)
	$(PROGRAM) run -j $(JOBS) --out reports/renewed --force --all-targets --keep-skipped reports/baseline
	cp $(patsubst %,reports/renewed/%.csv.zst,rows sources gates stages) reports/renewed/run.csv reports/baseline

compare: $(PROGRAM)
	@test -n '$(BASE)' || { echo 'usage: make compare BASE=<git revision> [RUN_FLAGS=...] [DIFF_FLAGS=...] [SEARCH=all|changed]' >&2; exit 2; }
	+@DIFF_FLAGS='$(DIFF_FLAGS)' SEARCH='$(SEARCH)' scripts/compare $(PROGRAM) '$(BASE)' -j $(JOBS) $(RUN_FLAGS)

bisect: $(PROGRAM)
	@test -n '$(ROW)' -a -n '$(GOOD)' || { echo 'usage: make bisect ROW=<row> GOOD=<git revision> [BAD=HEAD] [RUN_FLAGS=...]' >&2; exit 2; }
	+@scripts/bisect $(PROGRAM) '$(ROW)' '$(GOOD)' '$(or $(BAD),HEAD)' $(RUN_FLAGS)

# The weights are fitted to what a run's moves did, so a new variation gets its place among the others.
move-weights: $(PROGRAM)
	rm -f $(BUILD)/moves.log
	$(PROGRAM) run -j $(JOBS) --out $(BUILD)/moves-run --force --log-moves $(BUILD)/moves.log $(RUN_FLAGS)
	scripts/fit-moves core/rank/move_weights.def $(BUILD)/moves.log $(LOGS) > $(BUILD)/move_weights.def
	cp $(BUILD)/move_weights.def core/rank/move_weights.def

bench: $(PROGRAM)
	scripts/bench $(PROGRAM) $(BENCH_FLAGS)

# ---- Testing ----

test: test-plain
	$(MAKE) test-sanitized

test-plain: all $(BUILD)/liftbench-faulty $(filter %.test,$(TESTS))
	PATH="$$PATH:$(TEST_TOOLS)/bin" LIFTBENCH=$(abspath $(PROGRAM)) CMOCKA_MESSAGE_OUTPUT=TAP prove -j $(JOBS) -It/lib $(TESTS)

test-sanitized:
	LIFTBENCH_SANITIZED=1 $(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZERS)' test-plain

BIOME = npx --yes @biomejs/biome@2.6.11

lint-page:
	tidy -quiet -errors --drop-empty-elements no harness/report/page.html
	$(BIOME) ci --error-on-warnings

SCRIPTS = .ci/run fuzz/seed $(filter-out %.txt,$(wildcard scripts/*)) $(wildcard examples/*.sh)
lint-scripts:
	shellcheck $$(grep -l '^#!/bin/sh' $(SCRIPTS))
	perlcritic --quiet $$(grep -l '^#!.*perl' $(SCRIPTS)) t/*.t t/lib/*.pm
	flake8 --max-line-length 110 $$(grep -l '^#!.*python' $(SCRIPTS)) t/browser/*.py

# The files in t/maps are data: input for the cross compilers, like the corpus.
LINTED = $(sort $(SOURCES) $(wildcard fuzz/*.c))
lint: $(GENERATED) $(BUILD)/generated/scorer_identity.h $(BUILD)/generated/verifier_identity.h $(if $(FILES),,lint-page lint-scripts)
	clang-format --dry-run --Werror $(LINTED) $(HEADERS) $(wildcard fuzz/*.h)
	printf '%s\n' $(or $(FILES),$(LINTED)) | \
		xargs -P $(JOBS) -I{} clang-tidy --quiet {} -- $(SOURCE_FLAGS) -Iharness -isystem $(LLVM_PREFIX)/include

format:
	$(BIOME) format --write
	clang-format -i $(LINTED) $(HEADERS) $(wildcard fuzz/*.h)

include fuzz/fuzz.mk
include packaging/install.mk
