#include "grid/exchange.h"

namespace meniscus {
namespace {

std::size_t wordsIn(const Exchange::Counts& counts, uint recordWords) {
  std::size_t words = 0;
  for (const auto& [rank, count] : counts) words += std::size_t{count} * recordWords;
  return words;
}

std::vector<Communicator::Message> messagesIn(uint* words, const Exchange::Counts& counts, uint recordWords) {
  std::vector<Communicator::Message> messages;
  for (const auto& [rank, count] : counts) {
    messages.push_back({int(rank), {words, std::size_t{count} * recordWords}});
    words += messages.back().words.size();
  }
  return messages;
}

}  // namespace

void Route::assign(Device& device, const PlacesByRank& byRank) {
  counts.clear();
  std::vector<uint> all;
  for (const auto& [rank, own] : byRank) {
    counts.emplace_back(rank, own.size());
    all.insert(all.end(), own.begin(), own.end());
  }
  size = all.size();
  device.replace(places, all);
}

Uints Exchange::outgoing(std::size_t words) {
  device_->reserve(outgoing_, words);
  return outgoing_;
}

void Exchange::begin(const Counts& sends, const Counts& receives, uint recordWords) {
  device_->reserve(incoming_, wordsIn(receives, recordWords));
  const bool isHost = device_->isHost();
  if (!isHost) {
    sent_ = device_->download(outgoing_.from(0), wordsIn(sends, recordWords));
    received_.resize(wordsIn(receives, recordWords));
  }
  device_->ranks().beginExchange(
      messagesIn(isHost ? outgoing_.from(0).at : sent_.data(), sends, recordWords),
      messagesIn(isHost ? incoming_.from(0).at : received_.data(), receives, recordWords));
}

Uints Exchange::finish() {
  device_->ranks().finishExchange();
  device_->upload(incoming_.from(0), received_);
  return incoming_;
}

void Exchange::begin(const PlacedWords& array, const Route& sends, const Route& receives, bool clears) {
  const uint recordWords = array.size * array.components;
  device_->run(PackWordsArgs{.packing = {array, sends.places, outgoing(std::size_t{sends.size} * recordWords),
                                         recordWords},
                             .clears = clears},
               sends.size);
  begin(sends.counts, receives.counts, recordWords);
}

void Exchange::finish(const PlacedWords& array, const Route& receives, uint operation) {
  device_->run(UnpackWordsArgs{.packing = {array, receives.places, finish(), array.size * array.components},
                               .operation = operation},
               receives.size);
}

}  // namespace meniscus
