#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

#include "support/text.h"
#include "validator/cli/about.h"
#include "validator/cli/alive.h"

static Status run(Arena *arena, int argc, char **argv) {
  if (alive_is_wanted(argc, argv)) return alive_main(arena, argc, argv);
  Options options;
  Status status = STATUS_ERROR;
  if (!options_parse(arena, argc, argv, &options) || about(&options, &status)) return status;
  const Command *command = options.command;
  if (options.operands.count >= command->fewest && options.operands.count <= command->most)
    return command->run(&options);
  return about_wrong_call(command);
}

/* Each check frees all that it took. Handed back to the kernel, it would have to be faulted in again by the next. */
static void keep_freed_memory(void) {
  mallopt(M_TOP_PAD, 1 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

int main(int argc, char **argv) {
  json_object_seed(1); /* or Jansson reads one from the system; all keys are our own */
  keep_freed_memory();
  Arena arena = {0};
  Status status = run(&arena, argc, argv);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    complain("cannot write to standard output: %s", strerror(errno));
    status = STATUS_ERROR;
  }
  _exit((int)status); /* LLVM's destructors would take as long as a small check */
}
