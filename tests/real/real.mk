# `make test-real ACORE_DIR=dir`: see docs/reference/real-server.md. Included by the Makefile.

RUNS ?= 5

.PHONY: test-real
test-real:
	@test -n "$(ACORE_DIR)" || { echo "Name a scratch server with ACORE_DIR=dir: see docs/reference/real-server.md." >&2; exit 2; }
	@tools/setup.sh test-real
	@$(MAKE) $(JOBS) $(BUILD)/hearsay
	@/usr/bin/python3 -B tests/real/run.py --runs $(RUNS) '$(ACORE_DIR)' $(BUILD)/hearsay $(ONLY)
