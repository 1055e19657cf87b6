// A kernel is compiled as one function with everything inlined. Mark a large function that it calls from
// several places OUT_OF_LINE, and the CPU keeps one copy of it.
#ifndef MENISCUS_KERNEL_OUT_OF_LINE_H
#define MENISCUS_KERNEL_OUT_OF_LINE_H

#ifdef __cplusplus
#define OUT_OF_LINE [[gnu::noinline, gnu::flatten]] inline
// For one that most scenes never call, and that no build should copy into its hot loop.
#define RARELY_CALLED [[gnu::noinline, gnu::flatten]] inline
#else
#define OUT_OF_LINE
#define RARELY_CALLED
#endif

#endif
