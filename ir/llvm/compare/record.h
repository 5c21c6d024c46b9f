/* A canonical encoding of part of a module. Two records are equal exactly if the parts are the same up to the names of
 * values and blocks, debug information and hint metadata. Other globals appear by name. Records are made on first use
 * and live as long as their module. */
#pragma once

#include "ir/llvm/loaded.h"

struct Record {
  const uint64_t *words;
  uint32_t word_count;
  IrFingerprint hash;
  Symbol *const *references; /* the globals that it names, each once */
  uint32_t reference_count;
  bool has_labels;   /* it holds a blockaddress */
  bool calls_itself; /* such a call is recorded without a name, and is no reference */
};

/* What a user of the symbol can rely on: type, linkage, attributes, an aliasee, and an initialiser that never changes.
 */
const Record *record_interface(IrModule *module, Symbol *symbol);
/* A function's instructions, or a variable's initialiser; otherwise empty. */
const Record *record_body(IrModule *module, Symbol *symbol);
/* A function's own text, attributes included, whatever else its module holds. */
const Record *record_code(IrModule *module, Symbol *symbol);
/* A variable's initialiser, with a hash of each constant that it points to in place of the name. It tells which
 * constant may have become which, and proves nothing. */
const Record *record_content(IrModule *module, Symbol *symbol);
/* A constant or a metadata node, and a type. These are made anew on each call. */
const Record *record_value(IrModule *module, LLVMValueRef value);
const Record *record_type(IrModule *module, LLVMTypeRef type);

bool record_equal(const Record *a, const Record *b);
