// Caches and exported files hold these numbers.
#ifndef MENISCUS_WHITEWATER_KINDS_H
#define MENISCUS_WHITEWATER_KINDS_H

#include "kernel/dialect.h"

BEGIN_KERNELS

const uint foamKind = 0u;
const uint sprayKind = 1u;
const uint bubbleKind = 2u;

END_KERNELS

#endif
