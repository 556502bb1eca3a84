# `make test-faults`: see docs/reference/faults.md. Included by the Makefile.

SEED ?= 1
EVENTS ?= 100000
FAULTS ?= 200

# The sidecar without its lock, fence and replay guard, to show that the check can fail.
GUARDED_SOURCES := sidecar/feed/claim.c pipeline/leader.c
UNGUARDED_OBJECTS := $(patsubst %.c,$(BUILD)/unguarded/%.o,$(GUARDED_SOURCES) tests/faults/unguarded.c)

$(UNGUARDED_OBJECTS): $(BUILD)/unguarded/%.o: %.c $(FLAGS) | $(GENERATED)
	@mkdir -p $(@D)
	@$(COMPILE) -DHEARSAY_UNGUARDED -MMD -MP -c $< -o $@

$(BUILD)/hearsay-unguarded: $(UNGUARDED_OBJECTS) $(filter-out $(GUARDED_SOURCES:%.c=$(BUILD)/%.o),$(OBJECTS))
	@$(COMPILE) $(LDFLAGS) $^ $(LIBS) -o $@

RUN_FAULTS = tools/scratch-db.sh with /usr/bin/python3 -B tests/faults/run.py

.PHONY: test-faults faults-programs
faults-programs: demo-programs $(BUILD)/hearsay-unguarded

test-faults:
	@tools/setup.sh test
	@$(MAKE) $(JOBS) faults-programs
	@$(RUN_FAULTS) --seed $(SEED) --events 1500 --faults 6 --unguarded
	@$(RUN_FAULTS) --seed $(SEED) --events $(EVENTS) --faults $(FAULTS)

-include $(UNGUARDED_OBJECTS:.o=.d)
