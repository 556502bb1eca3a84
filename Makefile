# make            build/hearsay
# make install    into PREFIX (/usr/local), below DESTDIR; `make uninstall` takes it out again
# make deb        a Debian package, in build/
# make demo       an evening in a simulated realm (KEEP=1 leaves it running)
# make test       every test, against a throwaway database
# make test-web   the dashboard, in Chromium
# make test-faults two sidecars under random faults, against a plain model (SEED, EVENTS, FAULTS)
# make test-model the tests that need a real Ollama (OLLAMA_HOME=dir picks one)
# make test-real the scenes on a real worldserver with real playerbots (ACORE_DIR=dir)
# make bench      the figures in docs/figures.md
# make bench-model 60 lines through a real model of 1.7B parameters
# make reference  the tables in docs/reference/ that come from the program
# make fuzz       libFuzzer on each parser, for ten minutes each
# make lint       formatters and linters
#
# MYSQL_HOME=dir picks another server and client library. SANITIZE=1 builds with ASan and UBSan.
# BUILD=dir keeps such a build apart from the usual one. DICTIONARY=file names a list of English words.

BUILD ?= build
CFLAGS ?= -O2 -g
DICTIONARY ?= $(firstword $(wildcard /usr/share/dict/american-english) /usr/share/dict/words)
export BUILD MYSQL_HOME OLLAMA_HOME WORLD_DATA
MAKEFLAGS += --no-print-directory
JOBS := $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

MYSQL_CONFIG := $(shell bash -c '. tools/mysql-paths.sh; mysql_client_config')
MYSQL_CFLAGS := $(patsubst -I%,-isystem %,$(if $(MYSQL_CONFIG),$(shell $(MYSQL_CONFIG) --include)))
MYSQL_LIBS := $(if $(MYSQL_CONFIG),$(filter -L% -lmysqlclient -lmariadb,$(shell $(MYSQL_CONFIG) --libs)))
ifdef MYSQL_HOME
# By its path, since a -L would let that folder's other libraries stand in for the system's.
MYSQL_LIBDIR := $(patsubst -L%,%,$(firstword $(filter -L%,$(MYSQL_LIBS))))
MYSQL_LIBS := $(patsubst -l%,$(MYSQL_LIBDIR)/lib%.so,$(filter -l%,$(MYSQL_LIBS))) -Xlinker -rpath=$(MYSQL_LIBDIR)
endif

SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer)
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers \
	$(if $(WERROR),-Werror)
LUA_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags lua5.2 2>/dev/null))
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I. -I$(BUILD)/generated $(MYSQL_CFLAGS)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(SANITIZERS) -fstack-protector-strong $(CPPFLAGS) $(CFLAGS)
LIBS = -lcurl -lhiredis -licui18n -licuuc -ljansson -linih -llinear -llua5.2 -lmicrohttpd -lprotobuf-c \
	-lstemmer -lsystemd -lutf8proc -lxxhash -lm -pthread $(MYSQL_LIBS)

SOURCES := $(sort $(shell find core pipeline knowledge handlers pool sidecar -name '*.c' -not -path '*/tests/*'))
EMBEDDED := $(sort $(shell find sql lua knowledge handlers pool sidecar/web/site -type f -not -path '*/tests/*' \
	-regextype egrep -regex '.*\.(sql|lua|ext|txt|json|html|css|js|svg)'))
HANDLER_SETTINGS := $(sort $(wildcard handlers/*/settings.def)) pool/settings.def
SETTINGS_LIST := $(BUILD)/generated/handler_settings.def
PROTOS := $(wildcard pool/*.proto)
PROTO_SOURCES := $(PROTOS:%.proto=$(BUILD)/generated/%.pb-c.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(PROTO_SOURCES:.c=.o) $(BUILD)/embedded_files.o \
	$(BUILD)/dictionary_text.o $(BUILD)/trained.o

.PHONY: all demo evening test test-web test-model bench bench-model reference lint linters format clean FORCE
.DELETE_ON_ERROR:
all: $(BUILD)/hearsay

# Everything depends on this file, which changes when the flags or the list of files do.
FLAGS := $(BUILD)/flags
$(FLAGS): FORCE
	@test -n "$(MYSQL_CONFIG)" || { echo "No MySQL client library found. Run tools/setup.sh first." >&2; exit 1; }
	@mkdir -p $(@D)
	@echo '$(COMPILE) $(LDFLAGS) $(LIBS) $(SOURCES) $(EMBEDDED) $(DICTIONARY)' >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(SETTINGS_LIST): FORCE
	@mkdir -p $(@D)
	@printf '#include "%s"\n' $(HANDLER_SETTINGS) >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/%.o: %.c $(FLAGS) | $(PROTO_SOURCES) $(SETTINGS_LIST)
	@mkdir -p $(@D)
	@$(COMPILE) $(LUA_CFLAGS) -MMD -MP -c $< -o $@

$(PROTO_SOURCES) $(PROTO_SOURCES:.c=.h) &: $(PROTOS)
	@mkdir -p $(BUILD)/generated
	@protoc-c --c_out=$(BUILD)/generated $(PROTOS)

$(PROTO_SOURCES:.c=.o): %.o: %.c $(FLAGS)
	@$(COMPILE) -c $< -o $@

$(BUILD)/embedded_files.o: $(EMBEDDED) tools/embed.sh core/embedded.h $(FLAGS)
	@tools/embed.sh $(EMBEDDED) >$(@:.o=.c)
	@$(COMPILE) -c $(@:.o=.c) -o $@

$(BUILD)/dictionary_text.o: $(wildcard $(DICTIONARY)) tools/dictionary.sh $(FLAGS)
	@tools/dictionary.sh '$(DICTIONARY)' >$(@:.o=.c)
	@$(COMPILE) -c $(@:.o=.c) -o $@

$(BUILD)/train: $(BUILD)/tools/train.o $(BUILD)/tools/trained.o $(BUILD)/embedded_files.o $(BUILD)/dictionary_text.o \
		$(filter $(BUILD)/core/% $(BUILD)/knowledge/language/%,$(filter-out %/fact_words.o %/script_words.o,$(OBJECTS)))
	@$(COMPILE) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/trained.o: tools/trained.c $(BUILD)/train
	@$(BUILD)/train >$(@:.o=.bin)
	@$(COMPILE) -DTRAINED='"$(@:.o=.bin)"' -c $< -o $@

$(BUILD)/hearsay: $(OBJECTS)
	@$(COMPILE) $(LDFLAGS) $^ $(LIBS) -o $@
	@echo "built $@"

-include $(OBJECTS:.o=.d) $(BUILD)/tools/train.d tests/tests.mk tests/realm/realm.mk
-include tests/fuzz/fuzz.mk
include packaging/packaging.mk
-include tests/faults/faults.mk tests/real/real.mk

# Set-up comes first and the build is a second make, which sees what set-up installed.
demo:
	@tools/setup.sh demo
	@$(MAKE) $(JOBS) demo-programs
	@KEEP=$(KEEP) tests/demo/demo.sh

evening:
	@tools/setup.sh test
	@$(MAKE) $(JOBS) bench-programs
	@tools/scratch-db.sh with $(BUILD)/realm-5.2 tests/evening/week.lua

test:
	@tools/setup.sh test
	@$(MAKE) $(JOBS) test-programs
	@tests/run.sh

test-web:
	@tools/setup.sh test-web
	@$(MAKE) $(JOBS) demo-programs
	@tools/scratch-db.sh with tests/web/run.sh

test-model:
	@tools/setup.sh test
	@$(MAKE) $(JOBS) test-programs
	@CK_RUN_SUITE=ollama tools/scratch-ollama.sh with tools/scratch-db.sh with $(BUILD)/check

LINES_FILE := tests/bench/wording_lines.txt
bench-model:
	@tools/setup.sh test
	@$(MAKE) $(JOBS) $(BUILD)/bench-wording
	@CHAT_SIZE=1.7B tools/scratch-ollama.sh with $(BUILD)/bench-wording $(LINES_FILE) $(RESULTS)

bench:
	@tools/setup.sh bench
	@$(MAKE) $(JOBS) bench-programs
	@TMPDIR=$${TMPDIR:-/var/tmp} SCRATCH_DURABLE=1 tools/scratch-db.sh with tests/bench/run.sh

reference:
	@tools/setup.sh test
	@$(MAKE) $(JOBS) $(BUILD)/hearsay $(BUILD)/check
	@WRITE_REFERENCE=1 tools/scratch-db.sh with $(BUILD)/check reference

lint:
	@tools/setup.sh lint
	@$(MAKE) linters

linters: $(PROTO_SOURCES) $(SETTINGS_LIST)
	@tools/lint.sh $(subst -I$(BUILD),-isystem $(BUILD),$(LANGUAGE)) $(LUA_CFLAGS)

format:
	clang-format -i $$(git ls-files -co --exclude-standard '*.c' '*.h')

clean:
	rm -rf $(BUILD)
