/* Whatever a RUN line says, what is taken from it loads no code and names no file. */
#include <stdlib.h>
#include <string.h>

#include "validator/pipeline/run_line.h"

static bool is_harmless(const char *flag) {
  return *flag == '-' && strncmp(flag, "-load=", strlen("-load=")) != 0 && strncmp(flag, "-o=", strlen("-o=")) != 0 &&
         !strstr(flag, "-plugin=") && !strchr(flag, '/');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  char *text = strndup((const char *)data, size); /* not in the arena, so that ASan knows where it ends */
  RunLines lines = run_lines_read(&arena, text);
  VEC_EACH (stage, &lines.stages) {
    const OptCommand *command = &(*stage)->command;
    if (command->obstacle) continue;
    if (strchr(command->pipeline.passes, '/')) abort();
    for (uint32_t i = 0; i < command->pipeline.flag_count; i++)
      if (!is_harmless(command->pipeline.flags[i])) abort();
  }
  free(text);
  arena_free(&arena);
  return 0;
}
