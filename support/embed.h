#pragma once

/* Declares `name`, the text of the file at `path` from the project's root. The Makefile must know the dependency. */
#define EMBED_TEXT(name, path)                                                                                         \
  __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");                             \
  extern const char name[] __attribute__((visibility("hidden")))
