#include "validator/options/settings.h"

#include <inttypes.h>
#include <link.h>
#include <string.h>

#include "smt/solver/solver.h"
#include "support/stamp.h"

enum { SETTINGS_NEVER = SETTINGS_ALL + 1 };

static bool is_among(Arena *arena, const OptionInfo *option, const char *names) {
  return strstr(names, arena_printf(arena, " %s ", option->name));
}

/* A new option of a checking group counts for everything, which is the safe side. */
static uint32_t level(Arena *arena, const OptionInfo *option) {
  if (is_among(arena, option, " jobs no-fork ")) return SETTINGS_NEVER;
  if (is_among(arena, option, " func timeout include exclude ")) return SETTINGS_ALL;
  if (is_among(arena, option,
               " unroll solver memory-limit paranoid no-confirm verbose disable-stage dump-smt dump-steps "))
    return SETTINGS_METHOD;
  bool checking = option->group == GROUP_COMMON || option->group == GROUP_CHECK || option->group == GROUP_PIPELINE ||
                  option->group == GROUP_CC || option->group == GROUP_TESTS;
  return checking ? SETTINGS_QUESTION : SETTINGS_NEVER;
}

static Texts values(const Options *options, const OptionInfo *option) {
  Arena *arena = options->arena;
  const void *field = (const char *)options + option->offset;
  const char *value = NULL;
  switch (option->kind) {
  case OPTION_LIST: return *(const Texts *)field;
  case OPTION_FLAG: value = *(const bool *)field ? "" : NULL; break;
  case OPTION_TEXT: value = *(const char *const *)field; break;
  case OPTION_SECONDS: value = arena_printf(arena, "%g", *(const double *)field); break;
  case OPTION_COUNT:
    value = *(const uint32_t *)field ? arena_printf(arena, "%u", *(const uint32_t *)field) : NULL;
    break;
  case OPTION_CHOICE: {
    char *rest = arena_strdup(arena, option->value);
    for (uint32_t i = 0; i <= *(const uint32_t *)field; i++)
      value = strsep(&rest, "|");
  }
  }
  Texts texts = {0};
  if (value && !(option->initial && strcmp(value, option->initial) == 0)) VEC_PUSH(arena, &texts, value);
  return texts;
}

const char *settings_text(const Options *options, Settings which) {
  Arena *arena = options->arena;
  const char *text = "";
  for (const OptionInfo *option = option_table; option->name; option++) {
    if (level(arena, option) > which) continue;
    Texts given = values(options, option);
    VEC_EACH (value, &given) {
      OptionInfo spelled = *option;
      spelled.value = option->kind == OPTION_FLAG ? NULL : *value;
      text = arena_printf(arena, "%s%s%s", text, *text ? " " : "", option_spelling(arena, &spelled));
    }
  }
  return text;
}

const char *settings_store_path(const Options *options) { return options->db ? options->db : "irvalidate.db"; }

static bool has_build_id(const char *notes, size_t size, size_t alignment) {
  for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
    const ElfW(Nhdr) *note = (const void *)(notes + at);
    if (note->n_type == NT_GNU_BUILD_ID) return true;
    at = (at + sizeof *note + note->n_namesz + alignment - 1) / alignment * alignment;
    at = (at + note->n_descsz + alignment - 1) / alignment * alignment;
  }
  return false;
}

/* The linker's build id is among the notes of the program and of each library that it has loaded. One that was linked
 * without it, as a build of LLVM may be, is known by its file. */
static int hash_object(struct dl_phdr_info *object, size_t size, void *context) {
  (void)size;
  uint64_t *hash = context;
  if (strstr(object->dlpi_name, "vdso")) return 0; /* the kernel's */
  bool identified = false;
  for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    if (segment->p_type != PT_NOTE) continue;
    const char *notes = (const char *)(object->dlpi_addr + segment->p_vaddr);
    *hash = hash_bytes(*hash, notes, segment->p_memsz);
    identified |= has_build_id(notes, segment->p_memsz, segment->p_align == 8 ? 8 : 4);
  }
  if (!identified) *hash = hash_add(*hash, file_stamp(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe"));
  return 0;
}

const char *settings_build_id(Arena *arena) {
  uint64_t hash = 0;
  dl_iterate_phdr(hash_object, &hash);
  return arena_printf(arena, "%016" PRIx64, hash);
}

const char *settings_solver_stamp(const Options *options) {
  Solvers *solvers = options->check.decide.solvers;
  uint64_t hash = 0;
  VEC_EACH (solver, &solvers->list)
    hash = hash_add(hash, solver_installed(solvers, solver) && solver->path ? file_stamp(solver->path) : 0);
  return arena_printf(options->arena, "%016" PRIx64, hash);
}
