#include "liquid/particles/attribute_table.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/record.h"
#include "device/cpu/parallel.h"
#include "grid/tile_kernels.h"
#include "liquid/particles/attribute_kernels.h"

namespace meniscus {
namespace {

/// Leaves room for a vector load at the last particle, and is an odd number of cache lines.
uint strideFor(uint count) { return (count + 31) / 32 * 32 + 16; }

std::string nameOf(const AttributeDeclaration& attribute, int component) {
  return attribute.components == 1 ? attribute.name : componentName(attribute.name, component);
}

template <std::size_t count>
void permuteTogether(const StreamPair* first, const uint* order, std::size_t begin, std::size_t end) {
  std::array<StreamPair, count> pairs;
  std::copy_n(first, count, pairs.begin());
  for (std::size_t particle = begin; particle < end; ++particle) {
    const std::size_t from = order[particle];
    if (particle % 8 == 0) {
      const std::size_t ahead = std::min(particle + 128, end - 1);
      for (const auto [source, target] : pairs) __builtin_prefetch(source.at + order[ahead] + 4);
    }
    for (const auto [source, target] : pairs) target.at[particle] = source.at[from];
  }
}

}  // namespace

/// The first eight streams go in one pass that waits for all their cache misses at once.
void permuteStreamsSimd(const void* untyped, uint count) {
  constexpr uint together = 8;
  const auto& args = *static_cast<const PermuteStreamsArgs*>(untyped);
  parallelRanges(count, 3, [&](uint begin, uint end) {
    const uint first = args.streamCount >= together ? together : 0;
    if (first > 0) permuteTogether<together>(args.streams.at, args.order.at, begin, end);
    for (uint stream = first; stream < args.streamCount; ++stream)
      permuteTogether<1>(args.streams.at + stream, args.order.at, begin, end);
  });
}

Buffer<uint> widenStreams(Device& device, const Buffer<uint>& streams, uint components, uint stride,
                          uint count) {
  Buffer<uint> wider = device.allocate<uint>(std::size_t{stride} * components);
  for (std::size_t component = 0; component < components && count > 0; ++component)
    device.run(CopyWordsArgs{.source = streams.from(component * (streams.size() / components)),
                             .target = wider.from(component * stride)},
               count);
  return wider;
}

std::vector<glm::dvec3> positionsOf(Device& device, const Particles& view, uint count) {
  std::vector<glm::dvec3> positions(count, glm::dvec3(0));
  if (view.hasCells != 0 && count > 0) {
    const std::vector<uint> cells = device.download(view.cell, count);
    const std::vector<ivec3> corners = device.download(view.corners, std::ranges::max(cells) / tileCells + 1);
    std::ranges::transform(cells, positions.begin(),
                           [&](uint cell) { return glm::dvec3(corners[cell / tileCells]); });
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<float> offsets =
        device.download(Floats{view.offset.at + std::size_t{view.stride} * axis}, count);
    for (uint particle = 0; particle < count; ++particle) positions[particle][axis] += offsets[particle];
  }
  return positions;
}

AttributeTable::AttributeTable(Device& device, uint capacity, bool cachesPositions)
    : device_(&device), capacity_(capacity), stride_(strideFor(capacity)) {
  declare({.name = "position",
           .components = 3,
           .isAdvected = true,
           .isRequired = true,
           .isCached = cachesPositions,
           .isExported = false},
          0);
  declare({.name = "velocity", .components = 3, .isAdvected = true, .isRequired = true, .isExported = false},
          0);
  declare({.name = "id", .initial = 0u, .isRequired = true}, 0);
}

void AttributeTable::declare(AttributeDeclaration declaration, uint count) {
  Attribute attribute{std::move(declaration)};
  for (Buffer<uint>& set : attribute.sets)
    set = device_->allocate<uint>(std::size_t{stride_} * attribute.components);
  fill(attribute, Set::current, 0, count);
  if (attribute.isAdvected) fill(attribute, Set::advected, 0, count);
  attributes_.push_back(std::move(attribute));
  listAllPairs();
}

void AttributeTable::reserve(uint capacity, uint count) {
  capacity_ = capacity;
  stride_ = strideFor(capacity);
  for (Attribute& attribute : attributes_) {
    for (Buffer<uint>& set : attribute.sets)
      set = widenStreams(*device_, set, attribute.components, stride_, count);
  }
  listAllPairs();
}

void AttributeTable::listAllPairs() {
  for (Buffer<StreamPair>& pairs : pairs_) {
    pairs = listPairs();
    swapCarried();
  }
}

std::size_t AttributeTable::bytesPerParticle() const { return 2 * sizeof(uint) * pairs_[0].size(); }

bool AttributeTable::has(std::string_view name) const {
  return std::ranges::find(attributes_, name, &Attribute::name) != attributes_.end();
}

const AttributeTable::Attribute& AttributeTable::named(std::string_view name) const {
  return attributes_.at(std::ranges::find(attributes_, name, &Attribute::name) - attributes_.begin());
}

Uints AttributeTable::streamOf(const Attribute& attribute, Set set, int component) const {
  return attribute.sets[attribute.isAdvected && set == Set::advected ? 1 : 0].from(std::size_t{stride_} *
                                                                                   component);
}

Particles AttributeTable::view(Set set) const {
  return {.offset = streams<float>("position", set),
          .velocity = streams<float>("velocity", set),
          .id = streams<uint>("id", set),
          .share = has("share") ? streams<float>("share", set) : Floats{},
          .stride = stride_,
          .hasShares = has("share")};
}

std::vector<Uints> AttributeTable::carriedStreams(std::initializer_list<std::string_view> leftOut) const {
  std::vector<Uints> streams;
  for (const Attribute& attribute : attributes_) {
    if (attribute.isRequired || attribute.isAdvected || std::ranges::count(leftOut, attribute.name) > 0)
      continue;
    for (int component = 0; component < attribute.components; ++component)
      streams.push_back(streamOf(attribute, Set::current, component));
  }
  return streams;
}

void AttributeTable::fill(const Attribute& attribute, Set set, uint first, uint count) const {
  const uint word = std::visit([](auto value) { return std::bit_cast<uint>(value); }, attribute.initial);
  for (int component = 0; component < attribute.components && count > 0; ++component)
    device_->run(FillStreamArgs{.stream = streamOf(attribute, set, component), .first = first, .word = word},
                 count);
}

void AttributeTable::initialise(uint first, uint count) {
  for (const Attribute& attribute : attributes_) {
    if (!attribute.isRequired) fill(attribute, Set::advected, first, count);
  }
}

Buffer<StreamPair> AttributeTable::listPairs() const {
  std::vector<StreamPair> pairs;
  for (const Attribute& attribute : attributes_) {
    for (int component = 0; component < attribute.components; ++component) {
      pairs.push_back({streamOf(attribute, Set::advected, component),
                       attribute.sets[attribute.isAdvected ? 0 : 1].from(std::size_t{stride_} * component)});
    }
  }
  return device_->store(pairs);
}

void AttributeTable::swapCarried() {
  for (Attribute& attribute : attributes_) {
    if (!attribute.isAdvected) std::swap(attribute.sets[0], attribute.sets[1]);
  }
}

void AttributeTable::permute(Uints order, Count count) {
  device_->run(
      PermuteStreamsArgs{.streams = pairs_[0], .order = order, .streamCount = uint(pairs_[0].size())}, count);
  std::swap(pairs_[0], pairs_[1]);
  swapCarried();
}

AttributeColumn AttributeTable::download(const Attribute& attribute, int component, uint count) const {
  AttributeColumn column{nameOf(attribute, component)};
  const Uints stream = streamOf(attribute, Set::current, component);
  std::visit(
      [&]<class T>(T /*type*/) {
        column.values = device_->download(Span<T>{reinterpret_cast<T*>(stream.at)}, count);
      },
      attribute.initial);
  return column;
}

void AttributeTable::save(Record& record, const std::string& prefix, uint count) const {
  for (const Attribute& attribute : attributes_) {
    for (int component = 0; component < attribute.components && attribute.isCached; ++component) {
      AttributeColumn column = download(attribute, component, count);
      std::visit([&](auto& values) { record.put(prefix + '.' + column.name, std::move(values)); },
                 column.values);
    }
  }
}

uint AttributeTable::restore(const Record& record, const std::string& prefix, Set set) {
  const std::size_t count = record.get<uint>(prefix + ".id").size();
  if (count > capacity_) {
    throw InputError(fmt::format("the saved {} has {} particles, and the scene has room for {}", prefix,
                                 count, capacity_));
  }
  for (const Attribute& attribute : attributes_) {
    if (attribute.isRequired && !attribute.isCached) continue;
    if (!attribute.isRequired && !(attribute.isCached && record.has(prefix + '.' + nameOf(attribute, 0)))) {
      fill(attribute, set, 0, count);
      continue;
    }
    for (int component = 0; component < attribute.components; ++component) {
      const auto upload = [&]<class T>(T /*type*/) {
        device_->upload(Span<T>{reinterpret_cast<T*>(streamOf(attribute, set, component).at)},
                        record.get<T>(prefix + '.' + nameOf(attribute, component), count));
      };
      std::visit(upload, attribute.initial);
    }
  }
  return count;
}

std::vector<AttributeColumn> AttributeTable::exportedColumns(uint count, float cell) const {
  std::vector<AttributeColumn> columns;
  for (const Attribute& attribute : attributes_) {
    for (int component = 0; component < attribute.components && attribute.isExported; ++component) {
      auto* reals = std::get_if<std::vector<float>>(
          &columns.emplace_back(download(attribute, component, count)).values);
      if (reals == nullptr) continue;
      const auto unit = float(std::pow(cell, attribute.lengthDimension));
      for (float& value : *reals) value *= unit;
    }
  }
  return columns;
}

}  // namespace meniscus
