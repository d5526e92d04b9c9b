# `make fuzz` runs each target under libFuzzer, ASan and UBSan; `make fuzz-NAME` runs one.
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 300
FUZZ_TARGETS = elf dwarf thumb mips ppc ir run
FUZZ_BUILD = $(BUILD)/fuzzing
FUZZ_SOURCES = $(wildcard fuzz/*.c) $(CORE_SOURCES) $(filter harness/store/% harness/util/%,$(HARNESS_SOURCES))

.PHONY: fuzz fuzzer verify-rates

fuzz:
	for name in $(FUZZ_TARGETS); do $(MAKE) fuzz-$$name || exit; done

fuzzer:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link' $(FUZZ_BUILD)/fuzzer

$(BUILD)/fuzz/%.o: LAYER_FLAGS = -Iharness
$(BUILD)/fuzzer: $(call objects,$(FUZZ_SOURCES))
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LDLIBS) \
		-Wl,--wrap=exit,--wrap=csv_open_compressed,--wrap=csv_open_bytes,--wrap=csv_close

$(FUZZ_BUILD)/inputs: | $(PROGRAM)
	mkdir -p $@
	fuzz/seed $(PROGRAM) $@

# A refused run is left by a long jump, with its messages and whatever it had allocated.
fuzz-run: FUZZ_FLAGS += -detect_leaks=0 -close_fd_mask=2
fuzz-run: export ASAN_OPTIONS = detect_leaks=0
fuzz-%: fuzzer $(FUZZ_BUILD)/inputs
	cd $(FUZZ_BUILD) && FUZZ_TARGET=$* ./fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=16384 \
		-artifact_prefix=$*- $(FUZZ_FLAGS) inputs/$*

verify-rates: $(PROGRAM)
	LIFTBENCH=$(abspath $(PROGRAM)) VERIFY_EVERY_FILE=1 perl t/verify_faults.t

-include $(patsubst %.o,%.d,$(call objects,$(wildcard fuzz/*.c)))
