// What particles carry, as a structure of arrays. One declaration is enough for an attribute to be sorted,
// compacted, cached and exported.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "grid/exchange.h"
#include "liquid/particles/particles.h"

namespace meniscus {

class Record;
struct Permutation;
struct StreamPair;

/// When two particles become one.
enum class Merging { onlyIfEqual, mean, first };

struct AttributeDeclaration {
  std::string name;  ///< In caches and exported files.
  /// Gives the type. It is also the value of new particles, and in a cache that lacks the attribute.
  std::variant<float, uint> initial = 0.0f;
  int components = 1;
  /// A step writes it anew, to a second set of streams. Otherwise it is only carried along.
  bool isAdvected = false;
  /// Whoever adds particles writes it, and every cache has it; so `initial` gives only its type.
  bool isRequired = false;
  bool isCached = true;
  bool isExported = true;
  int lengthDimension = 0;  ///< Of its unit, by which it is exported in metres and not in cells.
  Merging merging = Merging::onlyIfEqual;
};

/// One component of an attribute, on the host.
struct AttributeColumn {
  std::string name;
  std::variant<std::vector<float>, std::vector<uint>> values;
};

/// In cells, with every bit of their tiles and offsets.
std::vector<glm::dvec3> positionsOf(Device& device, const Particles& view, uint count);

/// A copy of the first `count` words of each stream, with room for more.
Buffer<uint> widenStreams(Device& device, const Buffer<uint>& streams, uint components, uint stride,
                          uint count);

class AttributeTable {
 public:
  /// A step reads the current set and writes the advected one. A carried attribute is the same in both.
  enum class Set { current, advected };

  struct Settings {
    bool cachesPositions = true;
    /// Otherwise a step writes them in place.
    bool keepsOldVelocities = true;
  };

  /// Starts with "position", which is a particle's offset, "velocity" and "id".
  AttributeTable(Device& device, uint capacity, Settings settings);

  /// The first `count` particles get its initial value.
  void declare(AttributeDeclaration declaration, uint count);
  bool has(std::string_view name) const;
  std::vector<AttributeDeclaration> declarations() const { return {attributes_.begin(), attributes_.end()}; }
  /// Drops the attributes that are not among these, and declares the missing ones.
  void setDeclarations(const std::vector<AttributeDeclaration>& declarations, uint count);
  /// See Settings. `copyCurrentSet` must follow.
  void keepOldVelocities(bool keeps);
  /// To the advected one.
  void copyCurrentSet(uint count) const;

  /// Keeps the first `count` particles of both sets.
  void reserve(uint capacity, uint count);
  uint capacity() const { return capacity_; }
  uint stride() const { return stride_; }
  std::size_t bytesPerParticle() const;
  /// Component c of particle p is at c * stride + p. The address holds until the next `permute`.
  template <class T>
  Span<T> streams(std::string_view name, Set set) const {
    return {reinterpret_cast<T*>(streamOf(named(name), set, 0).at)};
  }
  Particles view(Set set) const;
  /// Of the attributes that are neither required nor advected, but for those named.
  std::vector<Uints> carriedStreams(Merging merging, std::initializer_list<std::string_view> leftOut) const;
  /// Every attribute, for moving whole particles.
  std::vector<PlacedWords> arrays(Set set) const;
  /// Those that `save` writes, without its prefix.
  std::vector<std::string> cachedColumns() const;
  /// A word for each particle, once the current positions have been read for the last time.
  Uints scratch() const { return named("position").sets[0]; }

  /// Gives new particles of the advected set the initial values of the attributes that are not required.
  void initialise(uint first, uint count);
  /// Particle p of the current set becomes particle `order[p]` of the advected one. This sorts and compacts,
  /// and spoils the advected set.
  void permute(Uints order, Count count);
  /// The same in two parts, with the caller's kernel between. The caller writes the carried attribute
  /// `leftOut` anew, in place; every other then has two sets.
  Permutation beginPermutation(std::string_view leftOut);
  void endPermutation(std::string_view leftOut);

  /// The current set, as the columns "`prefix`.name".
  void save(Record& record, const std::string& prefix, uint count) const;
  /// Returns the count. Throws InputError if that is above the capacity. Attributes that are required but not
  /// cached are the caller's to restore.
  uint restore(const Record& record, const std::string& prefix, Set set);
  /// The current set but for positions and velocities, with cells of `cell` metres.
  std::vector<AttributeColumn> exportedColumns(uint count, float cell) const;

 private:
  struct Attribute : AttributeDeclaration {
    std::vector<Buffer<uint>> sets;  ///< The current one, and any advected or spare one.
  };

  const Attribute& named(std::string_view name) const;
  Uints streamOf(const Attribute& attribute, Set set, int component) const;
  void fill(const Attribute& attribute, Set set, uint first, uint count) const;
  AttributeColumn download(const Attribute& attribute, int component, uint count) const;
  void gather(std::span<const Uints> sources, const Buffer<uint>& targets, Uints order, Count count) const;
  std::vector<Uints> streamsOf(const Attribute& attribute, Set set) const;

  Device* device_;
  uint capacity_;
  uint stride_;

  std::vector<Attribute> attributes_;
  Buffer<StreamPair> pairs_;
};

}  // namespace meniscus
