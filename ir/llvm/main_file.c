#include "ir/llvm/main_file.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ir/llvm/loaded.h"

/* Absolute, and without empty or "." parts. */
static const char *path_of(Arena *arena, LLVMMetadataRef scope) {
  LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
  if (!file) return "";
  unsigned folder_length, name_length;
  const char *folder = LLVMDIFileGetDirectory(file, &folder_length), *name = LLVMDIFileGetFilename(file, &name_length);
  if (name_length && *name == '/') folder_length = 0;
  const char *path = "";
  for (char *rest = arena_printf(arena, "%.*s/%.*s", (int)folder_length, folder, (int)name_length, name); rest;) {
    const char *part = strsep(&rest, "/");
    if (*part && strcmp(part, ".") != 0) path = arena_printf(arena, "%s/%s", path, part);
  }
  return path;
}

bool ir_is_from_another_file(Arena *arena, IrHandle function) {
  LLVMModuleRef module = function.module->llvm;
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function.function);
  if (!subprogram || LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu") != 1) return false;
  LLVMValueRef unit;
  LLVMGetNamedMetadataOperands(module, "llvm.dbg.cu", &unit);
  return strcmp(path_of(arena, subprogram), path_of(arena, LLVMValueAsMetadata(unit))) != 0;
}
