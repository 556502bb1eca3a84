# The sidecar's Check suites and benchmarks. Included by the Makefile.

PRODUCT_OBJECTS := $(filter-out $(BUILD)/sidecar/main.o,$(OBJECTS))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
CHECK_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard \
	$(addsuffix /*.c,$(addprefix tests/,fixtures pipeline knowledge talk program) pool/tests handlers/*/tests))))
BENCH_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/bench/lib/*.c))
# The tests' own code gains nothing from being optimised, and is then built in half the time.
$(CHECK_OBJECTS): private override CFLAGS += -O0
# Each test is a process, whose leak check walks whatever has been freed and is still held back.
export ASAN_OPTIONS ?= quarantine_size_mb=16

BENCHMARKS := $(patsubst tests/bench/%.c,$(BUILD)/bench-%,$(wildcard tests/bench/*.c))

$(BUILD)/check: $(CHECK_OBJECTS) $(SUPPORT_OBJECTS) $(PRODUCT_OBJECTS)
	@$(COMPILE) $(LDFLAGS) $^ $(LIBS) $$(pkg-config --libs check) -o $@

$(BENCHMARKS): $(BUILD)/bench-%: $(BUILD)/tests/bench/%.o $(BENCH_OBJECTS) $(SUPPORT_OBJECTS) $(PRODUCT_OBJECTS)
	@$(COMPILE) $(LDFLAGS) $^ $(LIBS) -o $@

# The program with the manual's example of a handler in C.
$(BUILD)/example.o: docs/handlers.md $(PRODUCT_OBJECTS)
	@sed -n '/^```c$$/,/^```$$/{/^```/!p}' $< >$(@:.o=.c)
	@$(COMPILE) -c $(@:.o=.c) -o $@

$(BUILD)/hearsay-with-example: $(BUILD)/example.o $(OBJECTS)
	@$(COMPILE) $(LDFLAGS) $^ $(LIBS) -o $@

.PHONY: test-programs bench-programs
test-programs: $(BUILD)/hearsay $(BUILD)/hearsay-with-example $(BUILD)/check $(BENCHMARKS) realm-programs
bench-programs: $(BUILD)/hearsay $(BENCHMARKS) realm-programs

-include $(patsubst %.o,%.d,$(SUPPORT_OBJECTS) $(CHECK_OBJECTS) $(BENCH_OBJECTS)) $(wildcard $(BUILD)/tests/bench/*.d)
