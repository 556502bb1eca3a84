# The simulated realm's host, built once for each Lua that the game's engine can embed.

REALM_LUAS := 5.1 5.2 5.3 5.4 luajit
realm_package = $(if $(filter luajit,$(1)),luajit,lua$(1))

.PHONY: realm-programs demo-programs
realm-programs: $(REALM_LUAS:%=$(BUILD)/realm-%)
demo-programs: $(BUILD)/hearsay $(BUILD)/realm-5.2

$(REALM_LUAS:%=$(BUILD)/realm-%): $(BUILD)/realm-%: tests/realm/host.c $(FLAGS)
	@$(COMPILE) $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(call realm_package,$*))) $(LDFLAGS) $< \
		$(shell pkg-config --libs $(call realm_package,$*)) $(MYSQL_LIBS) -o $@
	@echo "built $@"
