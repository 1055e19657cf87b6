#include "liquid/particles/attribute_table.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/record.h"
#include "grid/tile_kernels.h"
#include "liquid/particles/attribute_kernels.h"

namespace meniscus {
namespace {

/// Leaves room for a vector load at the last particle, and is an odd number of cache lines.
uint strideFor(uint count) { return (count + 31) / 32 * 32 + 16; }

std::string nameOf(const AttributeDeclaration& attribute, int component) {
  return attribute.components == 1 ? attribute.name : componentName(attribute.name, component);
}

StreamGroup groupOf(std::span<const Uints> streams) {
  const auto at = [&](std::size_t i) { return streams[std::min(i, streams.size() - 1)]; };
  return {.first = at(0), .second = at(1), .third = at(2), .count = uint(streams.size())};
}

}  // namespace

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

AttributeTable::AttributeTable(Device& device, uint capacity, Settings settings)
    : device_(&device), capacity_(capacity), stride_(strideFor(capacity)) {
  declare({.name = "position",
           .components = 3,
           .isAdvected = true,
           .isRequired = true,
           .isCached = settings.cachesPositions,
           .isExported = false},
          0);
  declare({.name = "velocity",
           .components = 3,
           .isAdvected = settings.keepsOldVelocities,
           .isRequired = true,
           .isExported = false},
          0);
  declare({.name = "id", .initial = 0u, .isRequired = true}, 0);
}

void AttributeTable::declare(AttributeDeclaration declaration, uint count) {
  Attribute attribute{std::move(declaration)};
  for (int set = 0; set < (attribute.isAdvected ? 2 : 1); ++set)
    attribute.sets.push_back(device_->allocate<uint>(std::size_t{stride_} * attribute.components));
  fill(attribute, Set::current, 0, count);
  if (attribute.isAdvected) fill(attribute, Set::advected, 0, count);
  attributes_.push_back(std::move(attribute));
}

void AttributeTable::setDeclarations(const std::vector<AttributeDeclaration>& declarations, uint count) {
  std::erase_if(attributes_, [&](const Attribute& own) {
    return std::ranges::count(declarations, own.name, &AttributeDeclaration::name) == 0;
  });
  for (const AttributeDeclaration& declaration : declarations) {
    if (!has(declaration.name)) declare(declaration, count);
    std::ranges::find(attributes_, declaration.name, &Attribute::name)->initial = declaration.initial;
  }
}

void AttributeTable::keepOldVelocities(bool keeps) {
  Attribute& velocity = *std::ranges::find(attributes_, "velocity", &Attribute::name);
  if (std::exchange(velocity.isAdvected, keeps) == keeps) return;
  velocity.sets.resize(1);
  if (keeps) velocity.sets.push_back(device_->allocate<uint>(velocity.sets[0].size()));
}

void AttributeTable::copyCurrentSet(uint count) const {
  for (const Attribute& attribute : attributes_) {
    for (int component = 0; component < attribute.components && attribute.isAdvected; ++component)
      device_->run(CopyWordsArgs{.source = streamOf(attribute, Set::current, component),
                                 .target = streamOf(attribute, Set::advected, component)},
                   count);
  }
}

void AttributeTable::reserve(uint capacity, uint count) {
  capacity_ = capacity;
  stride_ = strideFor(capacity);
  for (Attribute& attribute : attributes_) {
    for (Buffer<uint>& set : attribute.sets)
      set = widenStreams(*device_, set, attribute.components, stride_, count);
  }
}

std::size_t AttributeTable::bytesPerParticle() const {
  std::size_t words = 0;
  for (const Attribute& attribute : attributes_) words += attribute.components * attribute.sets.size();
  return words * sizeof(uint);
}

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

std::vector<Uints> AttributeTable::carriedStreams(Merging merging,
                                                  std::initializer_list<std::string_view> leftOut) const {
  std::vector<Uints> streams;
  for (const Attribute& attribute : attributes_) {
    if (attribute.isRequired || attribute.isAdvected || attribute.merging != merging ||
        std::ranges::count(leftOut, attribute.name) > 0)
      continue;
    std::ranges::copy(streamsOf(attribute, Set::current), std::back_inserter(streams));
  }
  return streams;
}

std::vector<PlacedWords> AttributeTable::arrays(Set set) const {
  std::vector<PlacedWords> all(attributes_.size());
  std::ranges::transform(attributes_, all.begin(), [&](const Attribute& attribute) {
    return wordsInStreams(streamOf(attribute, set, 0), attribute.components, stride_);
  });
  return all;
}

std::vector<std::string> AttributeTable::cachedColumns() const {
  std::vector<std::string> names;
  for (const Attribute& attribute : attributes_) {
    for (int component = 0; component < attribute.components && attribute.isCached; ++component)
      names.push_back(nameOf(attribute, component));
  }
  return names;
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

std::vector<Uints> AttributeTable::streamsOf(const Attribute& attribute, Set set) const {
  std::vector<Uints> streams(attribute.components);
  for (int component = 0; component < attribute.components; ++component)
    streams[component] = streamOf(attribute, set, component);
  return streams;
}

void AttributeTable::gather(std::span<const Uints> sources, const Buffer<uint>& targets, Uints order,
                            Count count) const {
  device_->run(
      GatherStreamsArgs{.sources = groupOf(sources), .targets = targets, .order = order, .stride = stride_},
      count);
}

/// What is only carried has no second set to go to, so it borrows those of the positions.
void AttributeTable::permute(Uints order, Count count) {
  std::vector<Buffer<uint>>& positions = attributes_.front().sets;
  std::vector<Uints> carried;
  for (Attribute& attribute : std::span(attributes_).subspan(1)) {
    const std::vector<Uints> streams = streamsOf(attribute, Set::advected);
    if (attribute.isAdvected) {
      gather(streams, attribute.sets[0], order, count);
    } else if (attribute.components == 3) {
      gather(streams, positions[0], order, count);
      std::swap(positions[0], attribute.sets[0]);
    } else {
      carried.insert(carried.end(), streams.begin(), streams.end());
    }
  }
  gather(streamsOf(attributes_.front(), Set::advected), positions[0], order, count);
  for (std::size_t first = 0; first < carried.size(); first += 3) {
    const auto group = std::span(carried).subspan(first, std::min<std::size_t>(carried.size() - first, 3));
    gather(group, positions[1], order, count);
    device_->run(ReturnStreamsArgs{.targets = groupOf(group), .sources = positions[1], .stride = stride_},
                 count);
  }
}

Permutation AttributeTable::beginPermutation(std::string_view leftOut) {
  std::vector<StreamPair> pairs;
  for (Attribute& attribute : attributes_) {
    if (attribute.name == leftOut) continue;
    if (attribute.sets.size() == 1)
      attribute.sets.push_back(device_->allocate<uint>(attribute.sets[0].size()));
    const Buffer<uint>& target = attribute.sets[attribute.isAdvected ? 0 : 1];
    for (int component = 0; component < attribute.components; ++component)
      pairs.push_back(
          {streamOf(attribute, Set::advected, component), target.from(std::size_t{stride_} * component)});
  }
  device_->replace(pairs_, pairs);
  return {.streams = pairs_, .count = uint(pairs.size())};
}

void AttributeTable::endPermutation(std::string_view leftOut) {
  for (Attribute& attribute : attributes_) {
    if (!attribute.isAdvected && attribute.name != leftOut) std::swap(attribute.sets[0], attribute.sets[1]);
  }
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
