// Moves sparse fields and the ledger between a device and a Record, leaving their layouts behind.
#pragma once

#include "core/record.h"
#include "grid/row_set.h"
#include "liquid/volume_ledger.h"

namespace meniscus {

class Sources;

/// Saves the cells in which `field`, a field of `rows`, is not zero.
void saveField(Device& device, const RowSet& rows, Floats field, int components, const std::string& name,
               Record& record);
/// Makes `rows` those of the saved cells. The field is zero if the record lacks it.
void restoreField(Device& device, RowSet& rows, Floats field, int components, const std::string& name,
                  const Record& record);

/// All but what was filled follows from the sources' counts, and from the `particles` and what they hold.
void saveLedger(const VolumeLedger& ledger, Record& record);
VolumeLedger restoredLedger(const Record& record, const Sources& sources, std::uint64_t particles,
                            std::uint64_t stored);

}  // namespace meniscus
