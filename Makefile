LLVM_CONFIG ?= llvm-config-22
PREFIX ?= /usr/local

# SANITIZE=1 builds everything with ASan and UBSan, in a folder of its own.
ifdef SANITIZE
BUILD ?= build/sanitize
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
CFLAGS ?= -Og -g1
STATIC := 0
endif
BUILD ?= build
CFLAGS ?= -O2 -g1
CXXFLAGS ?= -O1
# Loading shared libraries takes longer than most checks. STATIC=0 uses them all the same, LLVM's included.
STATIC ?= 1

# What a newer LLVM deprecates must not stop a build against it.
WARNINGS := -Wall -Wextra -Wconversion -Werror -Wno-error=deprecated-declarations
LLVM_INCLUDE := $(shell $(LLVM_CONFIG) --includedir 2>/dev/null)
LLVM_LIBDIR := $(shell $(LLVM_CONFIG) --libdir 2>/dev/null)
LLVM_BINDIR := $(shell $(LLVM_CONFIG) --bindir 2>/dev/null)
LLVM_COMPONENTS := core irreader bitwriter analysis transformutils target
INCLUDES := -I. -isystem $(LLVM_INCLUDE) -D_GNU_SOURCE
LIBS := -lsqlite3 -ljansson -lgmp -lcadical -lm
LINKER := $(if $(wildcard $(LLVM_BINDIR)/ld.lld),-B$(LLVM_BINDIR) -fuse-ld=lld)
LINK := $(CXX) $(LDFLAGS) $(SANITIZERS) $(LINKER) -Wl,--as-needed -Wl,--build-id -L$(LLVM_LIBDIR)
# Where the library itself lies: on Debian, the links to it belong to a package that only the build needs.
LLVM_RPATH := $(or $(dir $(realpath $(LLVM_LIBDIR)/libLLVM.so)),$(LLVM_LIBDIR))
SHARED_LIBS = -Wl,-rpath,$(LLVM_RPATH) $(shell $(LLVM_CONFIG) --libs --system-libs) $(LIBS)
STATIC_LIBS = -static -no-pie -Wl,--gc-sections $(shell $(LLVM_CONFIG) --link-static --libs $(LLVM_COMPONENTS)) \
  $(LIBS) -lz -lzstd

SOURCES := $(filter-out validator/main.c,$(shell find support smt ir db validator -name '*.c' -o -name '*.cpp'))
OBJECTS := $(SOURCES:%=$(BUILD)/%.o)
TEST_SOURCES := $(sort $(shell find tests -name '*_test.c'))
HARNESS := $(patsubst %,$(BUILD)/%.o,$(filter-out %_test.c %_fuzz.c %/soak.c,$(shell find tests -name '*.c')))
TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)

.PHONY: all test test-slurm soak lint fuzz install uninstall deb bench bench-suites bench-scaling bench-jobs bench-store bench-fuzz clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:
all: $(BUILD)/self-check

# A build that misreads IR, as one against an untried LLVM might, is removed before it can give a verdict.
$(BUILD)/self-check: scripts/self-check $(filter $(BUILD)/ir/llvm/%,$(OBJECTS)) | $(BUILD)/irvalidate
	@$< $(BUILD)/irvalidate || { rm -f $(BUILD)/irvalidate $(BUILD)/irvalidate-passes; exit 1; }
	@touch $@

# It changes when another LLVM is chosen, and that is when we look for what is missing.
$(BUILD)/llvm-choice: FORCE
	@mkdir -p $(@D)
	@echo '$(LLVM_LIBDIR)' | cmp -s - $@ || \
	  { CC='$(CC)' CXX='$(CXX)' scripts/check-requirements '$(LLVM_CONFIG)' && echo '$(LLVM_LIBDIR)' > $@; }
$(filter $(BUILD)/ir/llvm/%,$(OBJECTS)): $(BUILD)/llvm-choice

# LLVM's passes and targets would slow the start of every check, so only this twin has them. The program starts it
# when a command needs them.
$(BUILD)/irvalidate-passes: $(BUILD)/validator/main.c.o $(BUILD)/ir/llvm/passes/runner.cpp.o $(BUILD)/libirvalidate.a
	$(LINK) $^ -o $@ $(SHARED_LIBS)

# The linker's output lies in the page cache as single pages. A copy lies in large ones, which each start maps faster.
$(BUILD)/irvalidate: $(BUILD)/validator/main.c.o $(BUILD)/libirvalidate.a | $(BUILD)/irvalidate-passes
	$(LINK) $^ -o $@.linked $(if $(filter 1,$(STATIC)),$(STATIC_LIBS),$(SHARED_LIBS))
	@install $@.linked $@ && rm $@.linked

$(BUILD)/libirvalidate.a: $(OBJECTS)
	@rm -f $@ && ar rcsT $@ $^

$(BUILD)/libharness.a: $(HARNESS)
	@rm -f $@ && ar rcsT $@ $^

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.c.o $(BUILD)/libharness.a $(BUILD)/libirvalidate.a
	$(LINK) $^ -o $@ -lcmocka $(SHARED_LIBS)

# The differential fuzzer runs LLVM's passes.
$(BUILD)/soak $(BUILD)/tests/differential/fuzzer_test $(BUILD)/tests/validator/loops_test: $(BUILD)/ir/llvm/passes/runner.cpp.o
$(BUILD)/tests/validator/vector_loops_test $(BUILD)/tests/differential/modules_test: $(BUILD)/ir/llvm/passes/runner.cpp.o

$(BUILD)/tests/%.c.o: WARNINGS := -Wall -Wextra -Werror
$(BUILD)/%.c.o: %.c | $(BUILD)/llvm-choice
	@mkdir -p $(@D)
	$(CC) -std=c17 $(WARNINGS) $(INCLUDES) $(SANITIZERS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.cpp.o: %.cpp | $(BUILD)/llvm-choice
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -fno-exceptions -fno-rtti $(WARNINGS) $(INCLUDES) $(CXXFLAGS) -MMD -MP -c $< -o $@

# Files that are embedded in the program.
$(BUILD)/db/store.c.o: $(wildcard db/migrations/*.sql)
$(BUILD)/validator/report/html.c.o: validator/report/report.css

$(BUILD)/tests/%.so: tests/pipeline/%.cpp $(BUILD)/llvm-choice
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -fno-exceptions -fno-rtti $(INCLUDES) -shared -fPIC $< -o $@
$(filter $(BUILD)/tests/pipeline/% %/fields_test %/night_test %/explanation_test,$(TESTS)): | $(BUILD)/tests/wrong_passes.so
$(BUILD)/tests/pipeline/fuzz_test: | $(BUILD)/tests/careless_folds.so

test: $(BUILD)/irvalidate $(TESTS)
	@IRVALIDATE=$(BUILD)/irvalidate scripts/run-tests $(TESTS)

# The differential fuzzer (docs/internals/testing.md), from a new seed each time unless SEED is given.
SECONDS ?= 60
SEED ?= $(shell date +%s)000000
$(BUILD)/soak: $(BUILD)/tests/differential/soak.c.o $(BUILD)/libharness.a $(BUILD)/libirvalidate.a
	$(LINK) $^ -o $@ $(SHARED_LIBS)
soak: $(BUILD)/soak
	$< --seconds=$(SECONDS) --seed=$(SEED) --llvm-bugs

test-slurm: $(BUILD)/irvalidate
	IRVALIDATE=$(abspath $<) tests/slurm-test

CODE := $(shell find support smt ir db validator tests -name '*.[ch]' -o -name '*.cpp')
lint: $(patsubst %,$(BUILD)/%.tidy,$(filter-out %.h,$(CODE)))
	@clang-format --dry-run --Werror $(CODE)
	@scripts/check-includes
	@scripts/check-type-names
	@scripts/check-links
$(BUILD)/%.tidy: % .clang-tidy $(filter %.h,$(CODE))
	@clang-tidy --quiet $< -- -std=$(if $(filter %.c,$<),c17,c++17) $(INCLUDES) 2>/dev/null
	@mkdir -p $(@D) && touch $@

# Each target runs for FUZZ_SECONDS. The code under test is built again, with clang's coverage and sanitizers.
FUZZ_SECONDS ?= 60
FUZZERS := $(patsubst %.c,%,$(wildcard tests/fuzz/*_fuzz.c))
fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz SANITIZE=1 CC=$(LLVM_BINDIR)/clang CXX=$(LLVM_BINDIR)/clang++ WARNINGS= \
	  CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link' $(FUZZERS:%=$(BUILD)/fuzz/%)
	for fuzzer in $(FUZZERS:%=$(BUILD)/fuzz/%); do \
	  mkdir -p $$fuzzer.inputs && $$fuzzer -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$$fuzzer- $$fuzzer.inputs || exit 1; done
$(BUILD)/tests/%_fuzz: $(BUILD)/tests/%_fuzz.c.o $(BUILD)/libharness.a $(BUILD)/libirvalidate.a
	$(LINK) -fsanitize=fuzzer $^ -o $@ -lcmocka $(SHARED_LIBS)

# The published figures. They run one after another, whatever -j says. PEER is the path of an alive-tv.
SUITES ?= ../shared/bench
bench: $(BUILD)/irvalidate
	$(MAKE) -j1 bench-scaling bench-store bench-jobs bench-fuzz bench-suites
bench-suites: $(BUILD)/irvalidate
	scripts/bench/suites.py $< $(SUITES) --chart=$(BUILD)/decided.svg $(PEER:%=--peer=%) $(EVERY:%=--every=%)
bench-scaling: $(BUILD)/irvalidate
	scripts/bench/scaling.py $<
bench-jobs: $(BUILD)/irvalidate
	scripts/bench/sweeps.py $< --corpus=$(SUITES)/llvm
bench-fuzz: $(BUILD)/irvalidate $(BUILD)/tests/careless_folds.so
	scripts/bench/fuzz.py $< $(SUITES)/lit.tar.xz --opt=$(LLVM_BINDIR)/opt
bench-store: $(BUILD)/irvalidate
	scripts/bench/sweeps.py $<

ROOT = $(DESTDIR)$(PREFIX)
install: $(BUILD)/irvalidate $(BUILD)/self-check
	install -d '$(ROOT)/bin' '$(ROOT)/share/man/man1' '$(ROOT)/share/bash-completion/completions' '$(ROOT)/share/doc/irvalidate/corpus'
	install -s $< $<-passes '$(ROOT)/bin/'
	$< --print-man-page > '$(ROOT)/share/man/man1/irvalidate.1'
	$< --print-completion > '$(ROOT)/share/bash-completion/completions/irvalidate'
	cp -R README.md CHANGELOG.md CONTRIBUTING.md docs '$(ROOT)/share/doc/irvalidate/'
	cp -R corpus/examples corpus/nightly '$(ROOT)/share/doc/irvalidate/corpus/'
	install -D -t '$(ROOT)/share/irvalidate' corpus/nightly/cron-sweep corpus/nightly/slurm-*
	ln -sf ../share/irvalidate/cron-sweep '$(ROOT)/bin/irvalidate-cron-sweep'
	ln -sf ../share/irvalidate/slurm-submit '$(ROOT)/bin/irvalidate-slurm-submit'

uninstall:
	rm -rf '$(ROOT)/bin/irvalidate' '$(ROOT)/bin/irvalidate-passes' '$(ROOT)/share/man/man1/irvalidate.1' \
	  '$(ROOT)/share/bash-completion/completions/irvalidate' '$(ROOT)/share/doc/irvalidate' \
	  '$(ROOT)/share/irvalidate' '$(ROOT)/bin/irvalidate-cron-sweep' '$(ROOT)/bin/irvalidate-slurm-submit'

deb:
	rm -rf $(BUILD)/package
	umask 022 && $(MAKE) install DESTDIR=$(BUILD)/package PREFIX=/usr
	scripts/make-deb $(BUILD)/package $(BUILD)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
