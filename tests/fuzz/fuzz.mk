# libFuzzer targets, one for each tests/fuzz/NAME_fuzz.c. Included by the Makefile.

FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,$(BUILD)/fuzz-%,$(wildcard tests/fuzz/*_fuzz.c))

.PHONY: fuzz fuzz-programs

# A build of its own, since every object needs clang's instrumentation. core/arena.c asks for gcc's macro.
fuzz:
	@tools/setup.sh fuzz
	@$(MAKE) $(JOBS) fuzz-programs BUILD=$(BUILD)/fuzz CC=clang SANITIZE=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,float-cast-overflow -D__SANITIZE_ADDRESS__'
	@BUILD=$(BUILD)/fuzz tests/fuzz/run.sh $(ONLY)

fuzz-programs: $(FUZZERS)

$(FUZZERS): $(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/fuzz.o $(PRODUCT_OBJECTS)
	@$(COMPILE) -fsanitize=fuzzer $(LDFLAGS) $^ $(LIBS) -o $@

-include $(wildcard $(BUILD)/tests/fuzz/*.d)
