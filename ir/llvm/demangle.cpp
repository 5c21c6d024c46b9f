#include <llvm/Demangle/Demangle.h>

#include <cstring>

#include "ir/llvm/native.h"

char *native_demangle(const char *name) {
  // The demanglers recurse on the name.
  const size_t longest = 2000;
  if (strlen(name) > longest) return nullptr;
  std::string plain = llvm::demangle(name);
  if (plain == name) return nullptr;
  return strdup((plain.size() > longest ? plain.substr(0, longest) + "..." : plain).c_str());
}
