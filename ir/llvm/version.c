#include "ir/llvm/version.h"

#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/loaded.h"
#include "support/patterns.h"
#include "support/util.h"

uint32_t ir_llvm_major(void) { return LLVM_VERSION_MAJOR; }

uint32_t ir_version_in_text(const char *text) {
  static const char *const marks[] = {"clang version ", "LLVM version "};
  for (size_t i = 0; i < COUNT_OF(marks); i++) {
    const char *mark = strstr(text, marks[i]);
    if (mark) return (uint32_t)strtoul(mark + strlen(marks[i]), NULL, 10);
  }
  return 0;
}

uint32_t module_producer_version(LLVMModuleRef module) {
  uint32_t newest = 0;
  const char *entry;
  for (unsigned i = 0; (entry = native_identification(module, i)); i++)
    newest = max_u32(newest, ir_version_in_text(entry));
  return newest;
}

void module_note_version(LLVMModuleRef module, uint32_t version) {
  /* LLVM 22 reads these without knowing them. */
  if (native_knows_metadata_kind(module, "nofpclass") || native_knows_metadata_kind(module, "inline_history"))
    version = max_u32(version, LLVM_23);
  if (version <= max_u32(LLVM_VERSION_MAJOR, module_producer_version(module))) return;
  char text[32];
  int length = snprintf(text, sizeof text, "LLVM version %u", version);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMMetadataRef string = LLVMMDStringInContext2(context, text, (size_t)length);
  LLVMAddNamedMetadataOperand(module, "llvm.ident",
                              LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &string, 1)));
}

uint32_t ir_langref_of(const IrModule *module) {
  return max_u32(LLVM_VERSION_MAJOR, module_producer_version(module->llvm));
}

bool ir_null_is_all_ones(const char *layout, uint32_t address_space) {
  for (const char *item = layout; *item; item += strcspn(item, "-")) {
    item += strspn(item, "-");
    if (*item != 'p') continue;
    size_t letters = strspn(item, "abcdefghijklmnopqrstuvwxyz");
    if (memchr(item, 'o', letters) && strtoul(item + letters, NULL, 10) == address_space) return true;
  }
  return false;
}

// clang-format off
static const char *const known_keywords[] = {
    /* flags */
    "nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw", "fast", "nnan", "ninf", "nsz", "arcp",
    "contract", "afn", "reassoc", "atomic", "volatile", "weak", "inalloca", "swifterror",
    /* predicates */
    "eq", "ne", "[su][gl][te]", "o[gl][te]", "[ou]eq", "[ou]ne", "ord", "uno", "true", "false",
    /* the operations of atomicrmw, which the importer goes by too */
    "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax*", "fmin*",
    "uinc_wrap", "udec_wrap", "usub_*", NULL};
static const char *const type_keywords[] = {
    "i[0-9]*", "b[0-9]*", "ptr", "half", "bfloat", "float", "double", "x86_*", "fp128", "ppc_fp128", "void", "label",
    "token", "target", NULL};
/* What follows these is attributes, conventions, orderings or values, which are all asked for by name. */
static const char *const without_keywords[] = {
    "call", "tail", "musttail", "notail", "invoke", "callbr", "fence", "catch*", "cleanup*", NULL};
// clang-format on

static const char *next_word(Arena *arena, const char **text) {
  *text += strspn(*text, " ");
  size_t length = strspn(*text, "abcdefghijklmnopqrstuvwxyz0123456789_");
  *text += length;
  return arena_strndup(arena, *text - length, length);
}

const char *ir_unknown_keywords(Arena *arena, const char *instruction) {
  const char *text = instruction + strspn(instruction, " "), *unknown = NULL;
  if (text[0] == '%' && text[1] == '"') text = strchr(text + 2, '"');
  if (*text == '%' || *text == '"') text = strchr(text, '=') + 1;
  if (matches_any(without_keywords, next_word(arena, &text))) return NULL;
  for (const char *word; *(word = next_word(arena, &text)) && !matches_any(type_keywords, word);)
    if (!matches_any(known_keywords, word)) unknown = unknown ? arena_printf(arena, "%s %s", unknown, word) : word;
  return unknown;
}

const char *module_unknown_keywords(Arena *arena, IrModule *module, LLVMValueRef value) {
  if (LLVM_VERSION_MAJOR < LLVM_23 || !LLVMIsAInstruction(value)) return NULL;
  return ir_unknown_keywords(arena, take_text(arena, native_print(module->native, value)));
}
