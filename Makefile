# For OpenBench: `make EXE=<path> [EVALFILE=<network>]`. Everything else is done with cargo.

EXE ?= kibitzer
CARGO ?= cargo
PROFILE ?= release

# A folder of its own, so that an embedded network never ends up in target/release.
TARGET_DIR ?= target/openbench
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
BUILT := $(TARGET_DIR)/$(PROFILE:dev=debug)/kibitzer$(SUFFIX)

# Make's own path functions split at spaces, so a relative path is completed by hand.
ABSOLUTE := $(filter /%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE))
export KIBITZER_EVALFILE := $(if $(EVALFILE),$(if $(ABSOLUTE),,$(CURDIR)/)$(EVALFILE))
export DESTINATION := $(EXE)$(if $(filter %.exe,$(EXE)),,$(SUFFIX))

# Running the program once makes a bad network fail the build.
.PHONY: engine
engine:
	$(CARGO) build --locked --profile $(PROFILE) --target-dir "$(TARGET_DIR)" -p kibitzer-cli
	"$(BUILT)" uci quit
	cp "$(BUILT)" "$$DESTINATION"
