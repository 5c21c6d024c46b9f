#include "tests/differential/modules/execute.h"

#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/hash.h"
#include "tests/differential/modules/generate.h"

typedef uint8_t (*Export)(uint8_t a, uint8_t b);

/* `i64 @shown` is a hash of what @out has been given. */
static void define_out(LLVMContextRef context, LLVMModuleRef module) {
  LLVMTypeRef word = LLVMInt64TypeInContext(context);
  LLVMValueRef shown = LLVMAddGlobal(module, word, "shown"), out = LLVMGetNamedFunction(module, "out");
  LLVMSetInitializer(shown, LLVMConstNull(word));
  if (!out) return;
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, out, ""));
  LLVMValueRef value = LLVMBuildZExt(builder, LLVMGetParam(out, 0), word, "");
  value = LLVMBuildAdd(builder, value, LLVMConstInt(word, 1, false), "");
  value = LLVMBuildAdd(builder, value, LLVMBuildLoad2(builder, word, shown, ""), "");
  LLVMBuildStore(builder, LLVMBuildMul(builder, value, LLVMConstInt(word, 0x9e3779b97f4a7c15, false), ""), shown);
  LLVMBuildRetVoid(builder);
}

/* `void @restart()` gives each variable its initialiser. */
static void add_restart(LLVMContextRef context, LLVMModuleRef module) {
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder,
                           LLVMAppendBasicBlockInContext(context, LLVMAddFunction(module, "restart", type), ""));
  for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; variable = LLVMGetNextGlobal(variable))
    if (!LLVMIsGlobalConstant(variable)) LLVMBuildStore(builder, LLVMGetInitializer(variable), variable);
  LLVMBuildRetVoid(builder);
}

static LLVMExecutionEngineRef compile(const char *text) {
  LLVMLinkInMCJIT();
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "");
  LLVMModuleRef module;
  LLVMExecutionEngineRef engine;
  struct LLVMMCJITCompilerOptions options;
  LLVMInitializeMCJITCompilerOptions(&options, sizeof options);
  char *error;
  if (LLVMParseIRInContext2(context, buffer, &module, &error)) abort();
  add_restart(context, module);
  define_out(context, module);
  if (LLVMCreateMCJITCompilerForModule(&engine, module, &options, sizeof options, &error)) abort();
  return engine;
}

static void make_call(const Export *exports, uint32_t call, uint64_t *shown) {
  uint32_t a = call % ARGUMENT_VALUES, b = call / ARGUMENT_VALUES % ARGUMENT_VALUES;
  uint8_t result = exports[call / ARGUMENT_VALUES / ARGUMENT_VALUES]((uint8_t)a, (uint8_t)b);
  *shown = hash_add(*shown, result);
}

static uint64_t run_sequences(const char *text) {
  enum { CALLS = EXPORT_COUNT * ARGUMENT_VALUES * ARGUMENT_VALUES };
  LLVMExecutionEngineRef engine = compile(text);
  void (*restart)(void) = (void (*)(void))LLVMGetFunctionAddress(engine, "restart");
  uint64_t *shown = (uint64_t *)LLVMGetGlobalValueAddress(engine, "shown");
  Export exports[EXPORT_COUNT];
  for (int i = 0; i < EXPORT_COUNT; i++)
    exports[i] = (Export)LLVMGetFunctionAddress(engine, (char[]){'e', (char)('0' + i), 0});
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 200000}, NULL);
  for (uint32_t sequence = 0; sequence < CALLS * CALLS; sequence++) {
    restart();
    make_call(exports, sequence / CALLS, shown);
    make_call(exports, sequence % CALLS, shown);
  }
  return *shown | 1;
}

uint64_t module_behaviour(const char *text) {
  int channel[2];
  if (pipe(channel)) abort();
  pid_t child = fork();
  uint64_t behaviour = 0;
  if (!child) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (const int *crash = (const int[]){SIGSEGV, SIGILL, SIGBUS, SIGFPE, 0}; *crash; crash++)
      signal(*crash, SIG_DFL); /* in place of the test runner's */
    behaviour = run_sequences(text);
    _exit(write(channel[1], &behaviour, sizeof behaviour) != sizeof behaviour);
  }
  close(channel[1]);
  if (read(channel[0], &behaviour, sizeof behaviour) != sizeof behaviour) behaviour = 0;
  close(channel[0]);
  waitpid(child, NULL, 0);
  return behaviour;
}
