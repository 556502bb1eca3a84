# The man page and completions, `make install` and `make deb`. Included by the Makefile.

PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions
export DESTDIR PREFIX UNITDIR ZSHDIR

VERSION := $(shell sed -n 's/.*define HEARSAY_VERSION "\(.*\)"/\1/p' core/base.h)
GENERATED := $(patsubst packaging/%.in,$(BUILD)/share/%,$(wildcard packaging/*.in))

$(GENERATED): $(BUILD)/share/%: packaging/%.in $(BUILD)/hearsay
	@mkdir -p $(@D)
	@$(BUILD)/hearsay generate $(if $(filter %.1,$@),man,completions) >$@.part
	@sed -e 's/@VERSION@/$(VERSION)/' -e '/^@GENERATED@$$/{r $@.part' -e 'd}' $< >$@
	@rm $@.part

.PHONY: install uninstall deb install-deb
all test-programs: $(GENERATED)

install: all
	@packaging/install.sh install

uninstall:
	@packaging/install.sh uninstall

deb:
	@packaging/deb.sh $(VERSION)

install-deb: deb
	@$$([ "$$(id -u)" = 0 ] || echo sudo) dpkg --install $(BUILD)/hearsay_*.deb
