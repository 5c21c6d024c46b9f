#include "tests/harness/passes.h"

#include <string.h>

#include "ir/llvm/module.h"

const char *wrong_opt(Sandbox *box) {
  return arena_printf(&box->arena, "--opt=opt-%.*s", (int)strcspn(ir_llvm_version(), "."), ir_llvm_version());
}

const char *wrong_plugin(Sandbox *box) {
  int folder = (int)(strrchr(box->program, '/') - box->program);
  return arena_printf(&box->arena, "--opt-arg=-load-pass-plugin=%.*s/tests/wrong_passes.so", folder, box->program);
}

const char halving_module[] = "define i32 @f(i32 %x, i32 %y, i1 %c) {\n"
                              "entry:\n"
                              "  %slot = alloca i32\n"
                              "  store i32 %x, ptr %slot\n"
                              "  br i1 %c, label %then, label %end\n"
                              "then:\n"
                              "  %v = load i32, ptr %slot\n"
                              "  %sum = add nsw i32 %v, %y\n"
                              "  %h = sdiv i32 %sum, 2\n"
                              "  %w = xor i32 %h, %y\n"
                              "  store i32 %w, ptr %slot\n"
                              "  br label %end\n"
                              "end:\n"
                              "  %r = load i32, ptr %slot\n"
                              "  %z = add i32 %r, 0\n"
                              "  ret i32 %z\n"
                              "}\n"
                              "define i8 @g(i8 %x) {\n"
                              "  %r = add i8 %x, 0\n"
                              "  ret i8 %r\n"
                              "}\n";
