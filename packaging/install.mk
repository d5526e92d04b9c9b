# `make install`, `make uninstall` and `make dist`.
PREFIX ?= /usr/local
VERSION = $(shell sed -n 's/^.define PROGRAM_VERSION "\(.*\)"/\1/p' harness/util/build_info.h)

# Of corpus/, only the bundled project: an imported one is somebody's game.
BUNDLED_FILES = $(sort $(wildcard configs/*.yaml configs/lifters/*.yaml corpus/synthetic/*))
FIXED_FILES = bin/liftbench bin/liftbench-frontend include/liftbench.h lib/libliftbench.a lib/pkgconfig/liftbench.pc \
	share/man/man1/liftbench.1 share/bash-completion/completions/liftbench
DOCUMENTS = $(sort $(wildcard README.md LICENSE docs/* examples/*))
# Lists the files whose names vary by version, so that an upgrade leaves no old target or corpus file.
RECEIPT = share/liftbench/installed-files

.PHONY: install uninstall dist

# Through the environment, so that the shell reads nothing into the path.
install uninstall: export INSTALL_ROOT = $(DESTDIR)$(PREFIX)
require_absolute_prefix = $(if $(filter /%,$(firstword $(PREFIX))),,$(error PREFIX must be an absolute path, not '$(PREFIX)'))
remove_received = cd "$$INSTALL_ROOT" && if [ -f $(RECEIPT) ]; then xargs -d '\n' rm -f < $(RECEIPT); fi
install_data = install -D -m 644 $(1) "$$INSTALL_ROOT"/$(2)
install_printed = text=$$($(1)) && printf '%s\n' "$$text" | $(call install_data,/dev/stdin,$(2))

install: all
	$(require_absolute_prefix)
	install -D $(PROGRAM) "$$INSTALL_ROOT"/bin/liftbench
	install -D $(PROGRAM)-frontend "$$INSTALL_ROOT"/bin/liftbench-frontend
	$(call install_data,core/liftbench.h,include/liftbench.h)
	$(call install_data,$(BUILD)/libliftbench.a,lib/libliftbench.a)
	@$(call install_printed,sed 's/@VERSION@/$(VERSION)/' packaging/liftbench.pc.in,lib/pkgconfig/liftbench.pc)
	@$(call install_printed,$(abspath $(PROGRAM)) help --manual,share/man/man1/liftbench.1)
	@$(call install_printed,$(abspath $(PROGRAM)) help --completion,share/bash-completion/completions/liftbench)
	@$(remove_received)
	@$(call install_printed,printf '%s\n' $(BUNDLED_FILES:%=share/liftbench/%) $(DOCUMENTS:%=share/doc/liftbench/%),$(RECEIPT))
	@for file in $(BUNDLED_FILES); do $(call install_data,$$file,share/liftbench/$$file) || exit; done
	@for file in $(DOCUMENTS); do $(call install_data,$$file,share/doc/liftbench/$$file) || exit; done
	@echo "Installed in $$INSTALL_ROOT."

# A file that the user has added stays, and so does its folder.
uninstall:
	$(require_absolute_prefix)
	@test -f "$$INSTALL_ROOT"/$(RECEIPT) || { echo "liftbench is not installed in $$INSTALL_ROOT" >&2; exit 2; }
	@$(remove_received) && rm -f $(FIXED_FILES) $(RECEIPT) && find share/liftbench share/doc/liftbench -type d -empty -delete
	@echo "Removed from $$INSTALL_ROOT."

# git writes the commit into the file COMMIT as it packs; see .gitattributes.
dist:
	@test -e .git || { echo 'make dist packs a commit, so it needs a git clone' >&2; exit 2; }
	@test -z "$$(git --no-optional-locks status --porcelain)" || echo 'Uncommitted changes are left out.' >&2
	@mkdir -p $(BUILD)
	git archive --prefix=liftbench-$(VERSION)/ -o $(BUILD)/liftbench-$(VERSION).tar.gz HEAD
