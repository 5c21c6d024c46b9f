LLVM_CONFIG ?= llvm-config-22
BUILD ?= build
CFLAGS ?= -O2 -g1
CXXFLAGS ?= -O1

WARNINGS := -Wall -Wextra -Wconversion -Werror
LLVM_INCLUDE := $(shell $(LLVM_CONFIG) --includedir)
LLVM_LIBDIR := $(shell $(LLVM_CONFIG) --libdir)
LLVM_COMPONENTS := core irreader bitwriter analysis transformutils
INCLUDES := -I. -isystem $(LLVM_INCLUDE) -D_GNU_SOURCE
LIBS := -lsqlite3 -ljansson -lgmp -lm
LINKER := $(if $(wildcard $(shell $(LLVM_CONFIG) --bindir)/ld.lld),-B$(shell $(LLVM_CONFIG) --bindir) -fuse-ld=lld)

SOURCES := $(filter-out validator/main.c,$(shell find support smt ir db validator -name '*.c' -o -name '*.cpp'))
OBJECTS := $(SOURCES:%=$(BUILD)/%.o)
TEST_SOURCES := $(shell find tests -name '*_test.c')
HARNESS := $(patsubst %,$(BUILD)/%.o,$(filter-out $(TEST_SOURCES),$(shell find tests -name '*.c')))
TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)

.PHONY: all test clean
.SECONDARY:
all: $(BUILD)/irvalidate

$(BUILD)/irvalidate: $(BUILD)/validator/main.c.o $(BUILD)/libirvalidate.a
	$(CXX) $(LDFLAGS) $(LINKER) -no-pie -Wl,--gc-sections -Wl,--as-needed -static-libstdc++ -static-libgcc $^ -o $@ \
	  -L$(LLVM_LIBDIR) $(shell $(LLVM_CONFIG) --link-static --libs $(LLVM_COMPONENTS)) $(LIBS) -lz -lzstd

$(BUILD)/libirvalidate.a: $(OBJECTS)
	@rm -f $@ && ar rcsT $@ $^

$(BUILD)/libharness.a: $(HARNESS)
	@rm -f $@ && ar rcsT $@ $^

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.c.o $(BUILD)/libharness.a $(BUILD)/libirvalidate.a
	$(CXX) $(LDFLAGS) $(LINKER) -Wl,--as-needed $^ -o $@ -L$(LLVM_LIBDIR) -Wl,-rpath,$(LLVM_LIBDIR) \
	  $(shell $(LLVM_CONFIG) --libs) -lcmocka $(LIBS)

$(BUILD)/tests/%.c.o: WARNINGS := -Wall -Wextra
$(BUILD)/%.c.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c17 $(WARNINGS) $(INCLUDES) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.cpp.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -fno-exceptions -fno-rtti $(WARNINGS) $(INCLUDES) $(CXXFLAGS) -MMD -MP -c $< -o $@

test: $(BUILD)/irvalidate $(TESTS)
	@for test in $(TESTS); do $$test || exit 1; done

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
