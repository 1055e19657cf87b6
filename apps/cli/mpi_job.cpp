#include <mpi.h>

#include <climits>
#include <cstdlib>
#include <thread>
#include <vector>

#include "job.h"

namespace meniscus::cli {
namespace {

/// MPI's own handler ends the job at any error, with its message.
class MpiJob : public Job {
 public:
  MpiJob() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm_dup(MPI_COMM_WORLD, &meetings_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void beginExchange(std::span<const Message> sends, std::span<const Message> receives) override {
    for (const auto& [other, words] : receives)
      MPI_Irecv(words.data(), countOf(words.size()), MPI_UINT32_T, other, tag, MPI_COMM_WORLD,
                &requests_.emplace_back());
    for (const auto& [other, words] : sends)
      MPI_Isend(words.data(), countOf(words.size()), MPI_UINT32_T, other, tag, MPI_COMM_WORLD,
                &requests_.emplace_back());
  }

  void finishExchange() override {
    MPI_Waitall(countOf(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }

  void allSum(std::span<std::uint64_t> values) override {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), countOf(values.size()), MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  }

  void allMax(std::span<std::uint32_t> values) override {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), countOf(values.size()), MPI_UINT32_T, MPI_MAX, MPI_COMM_WORLD);
  }

  void allToAll(std::span<std::uint64_t> values) override {
    const std::vector<std::uint64_t> sent(values.begin(), values.end());
    MPI_Alltoall(sent.data(), 1, MPI_UINT64_T, values.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
  }

  void allGather(std::span<std::uint32_t> words, std::span<const std::uint64_t> starts) override {
    std::vector<int> counts(size_);
    std::vector<int> firsts(size_);
    for (int other = 0; other < size_; ++other) {
      firsts[other] = countOf(starts[other]);
      counts[other] = countOf(starts[other + 1]) - firsts[other];
    }
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, words.data(), counts.data(), firsts.data(),
                   MPI_UINT32_T, MPI_COMM_WORLD);
  }

  bool meet(std::chrono::seconds patience) override {
    const auto start = std::chrono::steady_clock::now();
    MPI_Request& meeting = requests_.emplace_back();
    MPI_Ibarrier(meetings_, &meeting);
    for (int haveMet = 0; MPI_Test(&meeting, &haveMet, MPI_STATUS_IGNORE), haveMet == 0;) {
      if (duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start) >= patience)
        return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
  }

  void abort(int status) override {
    MPI_Abort(MPI_COMM_WORLD, status);
    std::_Exit(status);
  }

  void leave() override { MPI_Finalize(); }

 private:
  static constexpr int tag = 2;  // After those of the team.

  /// MPI refuses a negative count.
  static int countOf(std::size_t size) { return size <= INT_MAX ? int(size) : -1; }

  int rank_ = 0;
  int size_ = 1;
  MPI_Comm meetings_ = MPI_COMM_NULL;
  std::vector<MPI_Request> requests_;
};

}  // namespace

Job* meniscusJoinMpiJob() { return new MpiJob; }

}  // namespace meniscus::cli
