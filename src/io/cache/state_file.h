#pragma once

#include "io/chunks/chunk_file.h"
#include "meniscus/report.h"

namespace meniscus {

/// A frame or a checkpoint, read. Checksums vouch only for its bytes, and other programs may write the format
/// too; so what it holds is checked before a world sees it. Every error is an InputError that names the file.
class StateFile {
 public:
  /// With a prefix, only those chunks.
  explicit StateFile(const std::filesystem::path& file, std::string_view prefix = "");
  /// For a world that may be split: what its rank is to own.
  StateFile(const std::filesystem::path& file, World& world);

  const Record& record() const { return record_; }
  std::string reportText() const;
  /// Of a frame.
  Measurements measurements() const;
  /// Of a checkpoint.
  Timings timings() const;
  /// Throws DamagedFile for a value that the world cannot have had.
  void check(World& world) const;
  /// A DamagedFile leaves the world as it was.
  void restore(World& world) const;

 private:
  template <class Read>
  auto orDamaged(const Read& read) const;

  std::string name_;
  Record record_;
};

}  // namespace meniscus
