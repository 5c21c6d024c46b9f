#include "validator/regions/strings.h"

#include <string.h>

#include "validator/regions/operations.h"

/* C11 7.24.6.3. The call is UB unless its pointer is defined. */
Node strings_fold(Memory *m, Node call) {
  Graph *g = m->graph;
  NodeInfo info = *graph_at(g, call);
  if (strcmp(inst_library_function(g, info.inst), "strlen") != 0) return NO_NODE;
  const GlobalSide *global = address_constant(m, info.args[0], SIDE_SOURCE);
  Address address = address_of(m, info.args[0]);
  if (!global || global->initializer->patch_count || address.terms || (uint64_t)address.offset >= global->size)
    return NO_NODE;
  const char *bytes = (const char *)global->initializer->bytes;
  uint64_t left = global->size - (uint64_t)address.offset;
  uint64_t length = bytes ? strnlen(bytes + address.offset, left) : 0;
  if (length == left) return NO_NODE;
  Node result = graph_with_attributes(g, graph_integer(g, info.type, length), info.inst->result);
  return graph_with_attributes(g, result, &info.inst->call->function->result_attrs);
}
