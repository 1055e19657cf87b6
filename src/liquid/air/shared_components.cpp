#include "liquid/air/shared_components.h"

#include "liquid/air/labelling_kernels.h"

namespace meniscus {
namespace {

/// A rank and one of its roots. All that is open is 0.
using Root = std::uint64_t;

Root rootOn(uint rank, uint node) { return node == 0 ? 0 : Root{rank} << 32 | node; }

/// For each root, the least that it is united with.
std::map<Root, Root> united(const std::vector<uvec4>& meetings) {
  std::map<Root, Root> parents{{0, 0}};
  const auto find = [&](Root root) {
    for (parents.try_emplace(root, root); parents[root] != root; root = parents[root])
      parents[root] = parents[parents[root]];
    return root;
  };
  for (const uvec4 meeting : meetings) {
    const auto [low, high] =
        std::minmax({find(rootOn(meeting.x, meeting.y)), find(rootOn(meeting.z, meeting.w))});
    parents[high] = low;
  }
  for (auto& [root, parent] : parents) parent = parents[parent];  // A parent comes before its children.
  return parents;
}

}  // namespace

void SharedComponents::plantGhosts(const Forest& forest) {
  ownNodes_ = device_->download(rows_->rowCount().counter, 1)[0] * rowLength;
  rows_->halo().share(forest.nodes, 1, 1);
  const Route& ghosts = rows_->halo().cellsWithin(1).receives;
  device_->run(PlantGhostsArgs{.ghosts = {forest, ghosts.places}, .firstNode = ownNodes_ + 1},
               ghosts.size * tileSide);
}

/// Each is a rank and a root, twice.
std::vector<uvec4> SharedComponents::findMeetings(const Forest& forest) const {
  const auto& [own, ghosts] = rows_->halo().cellsWithin(1);
  Exchange& exchange = rows_->halo().exchange();
  const uint cells = ghosts.size * tileSide;
  const Uints roots = exchange.outgoing(max(own.size * tileSide, cells));
  device_->run(FindBorderRootsArgs{.border = {forest, ghosts.places}, .roots = roots}, cells);
  const std::vector<uint> here = device_->download(roots, cells);
  device_->run(FindBorderRootsArgs{.border = {forest, own.places}, .roots = roots}, own.size * tileSide);
  exchange.begin(own.counts, ghosts.counts, tileSide);
  const std::vector<uint> there = device_->download(exchange.finish(), cells);

  std::vector<uvec4> meetings;
  for (uint cell = 0; const auto& [rank, columns] : ghosts.counts) {
    for (const uint end = cell + columns * tileSide; cell < end; ++cell) {
      if (here[cell] + there[cell] != 0)
        meetings.emplace_back(device_->ranks().rank(), here[cell], rank, there[cell]);
    }
  }
  std::ranges::sort(meetings, {}, [](uvec4 meeting) { return std::tuple(meeting.y, meeting.z, meeting.w); });
  meetings.erase(std::unique(meetings.begin(), meetings.end()), meetings.end());
  return meetings;
}

void SharedComponents::unite(const Forest& forest) {
  std::map<Root, uint> groups;
  std::map<Root, uint> ownRoots{{0, 0}};  // The least in each group.
  std::vector<uint> nodes;
  std::vector<uint> parents;
  parts_.clear();
  for (const auto& [root, least] : united(device_->ranks().gather(findMeetings(forest)))) {
    if (root == least && root != 0) groups.emplace(root, groups.size());
    if (root == 0 || root >> 32 != device_->ranks().rank()) continue;
    const auto [own, isLeast] = ownRoots.try_emplace(least, uint(root));
    if (isLeast && uint(root) <= ownNodes_) parts_.push_back({uint(root), groups.at(least)});
    nodes.push_back(uint(root));
    parents.push_back(own->second);
  }
  groupCount_ = groups.size();
  const Buffer<uint> places = device_->store(nodes);
  const Buffer<uint> records = device_->store(parents);
  device_->run(UnpackWordsArgs{.packing = {wordsTogether(forest.parents, 1), places, records, 1}},
               nodes.size());
}

void SharedComponents::findNumbers(Uints rootsBefore, uint numberCount) {
  numberCount_ = numberCount;
  if (parts_.empty()) return;
  const std::vector<uint> before = device_->download(rootsBefore, ownNodes_);
  for (Part& part : parts_) part.number = before[part.root - 1] + 1;
  std::erase_if(parts_, [&](const Part& part) { return part.number >= numberCount; });
}

void SharedComponents::name(const Components& set) {
  Ranks& ranks = device_->ranks();
  const std::vector<uint> starts = device_->download(set.starts, numberCount_ + 1);
  const std::vector<std::uint64_t> namesBefore = ranks.startsOf(numberCount_ - 1);
  nameCount_ = groupCount_ + namesBefore.back() + 1;
  std::vector<uint> words{0, 0};
  for (uint number = 1; number < numberCount_; ++number)
    words.insert(words.end(), {groupCount_ + uint(namesBefore[ranks.rank()]) + number,
                               starts[number + 1] - starts[number]});

  std::vector<std::uint64_t> cells(groupCount_);
  for (const Part& part : parts_) cells[part.group] = words[2 * part.number + 1];
  ranks.sum(cells);
  for (const Part& part : parts_) {
    words[std::size_t{2} * part.number] = part.group + 1;
    words[2 * part.number + 1] = cells[part.group];
  }
  device_->replace(ofAllRanks_, words);
  listRuns(set, starts);
}

void SharedComponents::listRuns(const Components& set, const std::vector<uint>& starts) {
  runs_.clear();
  if (groupCount_ == 0) return;
  const std::vector<uint> tileStarts = rows_->tileStarts();
  const std::vector<uint> order = device_->download(set.order, ownNodes_);
  const std::vector<uint> runsBefore = device_->download(set.runsBefore, ownNodes_ + 1);
  const std::vector<uint> runStarts = device_->download(set.runStarts, runsBefore.back());
  for (const Part& part : parts_) {
    for (uint run = runsBefore[starts[part.number]]; run < runsBefore[starts[part.number + 1]]; ++run) {
      const auto tile = std::ranges::upper_bound(tileStarts, rowOf(order[runStarts[run]])) - 1;
      runs_.push_back({part.group, rows_->tiles().own()[tile - tileStarts.begin()], device_->ranks().rank(),
                       tallyIndex(run, part.number, 0)});
    }
  }
  runs_ = device_->ranks().gather(runs_);
  std::ranges::sort(runs_, [](const Run& a, const Run& b) {
    return a.group != b.group ? a.group < b.group : TileOrder()(a.tile, b.tile);
  });
}

void SharedComponents::sumTallies(const Components& set, uint terms) const {
  const auto isOwn = [&](const Run& run) { return run.rank == device_->ranks().rank(); };
  uint used = 0;
  for (const Run& run : runs_) used = max(used, isOwn(run) ? run.firstTally + terms : 0);
  const std::vector<float> own = device_->download(set.tallies, used);
  std::vector<float> all(runs_.size() * terms);
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    if (isOwn(runs_[i])) std::copy_n(&own[runs_[i].firstTally], terms, &all[i * terms]);
  }
  device_->ranks().merge(all);

  std::vector<std::vector<float>> sums(groupCount_, std::vector<float>(terms));
  for (std::size_t i = 0; i < all.size(); ++i) sums[runs_[i / terms].group][i % terms] += all[i];
  for (const Part& part : parts_)
    device_->upload(Floats{set.sums.at + std::size_t{part.number} * termsPerSum}, sums[part.group]);
}

}  // namespace meniscus
