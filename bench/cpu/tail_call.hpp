#pragma once

// Precedes a `return` whose call must compile to a jump; the build fails if it cannot. The caller and the callee need
// the same parameter types. Sanitized builds make ordinary calls, and keep each run short instead.
#ifdef __SANITIZE_ADDRESS__
#define WICK_MUSTTAIL
#else
#define WICK_MUSTTAIL [[clang::musttail]]
#endif

// The calling convention of an opcode handler. With no callee-saved registers, it needs no prologue to use them all.
#if __has_attribute(preserve_none) && !defined(__SANITIZE_ADDRESS__)
#define WICK_HANDLER_ABI __attribute__((preserve_none))
#else
#define WICK_HANDLER_ABI
#endif

// Hides from the optimiser how `variable` was computed, so that it keeps no older value alive in a second register.
#define WICK_VALUE_BARRIER(variable) asm("" : "+r"(variable))

// With little optimisation, GCC cannot prove that a handler's local variables are dead at its tail call.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-musttail-local-addr"
#endif
