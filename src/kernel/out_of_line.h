// A kernel is compiled as one function with everything inlined. Mark a large function that it calls from
// several places OUT_OF_LINE, and the CPU keeps one copy of it.
#ifndef MENISCUS_KERNEL_OUT_OF_LINE_H
#define MENISCUS_KERNEL_OUT_OF_LINE_H

#ifdef __cplusplus
#define OUT_OF_LINE [[gnu::noinline, gnu::flatten]] inline
#else
#define OUT_OF_LINE
#endif

#endif
