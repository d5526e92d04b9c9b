BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
	-Wold-style-definition -Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla
PACKAGES = capstone libelf libdw libxxhash libzstd libpcre2-8 yaml-0.1 lmdb unicorn libcjson
ALL_CFLAGS := -std=c11 -D_GNU_SOURCE -Icore $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES))) $(WARNINGS) $(CFLAGS)
LDLIBS := $(shell pkg-config --libs $(PACKAGES)) -lcsv -lm

CORE_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(shell find core -name '*.c'))
HARNESS_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(shell find harness -name '*.c'))

$(BUILD)/liftbench: $(HARNESS_OBJECTS) $(BUILD)/libliftbench.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/libliftbench.a: $(CORE_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

-include $(CORE_OBJECTS:.o=.d) $(HARNESS_OBJECTS:.o=.d)
