// Moves particles and sparse fields between a device and a Record, leaving their layouts behind.
#pragma once

#include "core/record.h"
#include "grid/row_set.h"
#include "liquid/particles/particles.h"

namespace meniscus {

void saveParticles(Device& device, const Particles& particles, uint count, const std::string& name,
                   Record& record);
/// Returns their count. Throws InputError if that is above `capacity`.
uint restoreParticles(Device& device, const Particles& particles, uint capacity, const std::string& name,
                      const Record& record);

/// Saves the cells in which `field`, a field of `rows`, is not zero.
void saveField(Device& device, const RowSet& rows, Floats field, int components, const std::string& name,
               Record& record);
/// Makes `rows` those of the saved cells. The field is zero if the record lacks it.
void restoreField(Device& device, RowSet& rows, Floats field, int components, const std::string& name,
                  const Record& record);

}  // namespace meniscus
