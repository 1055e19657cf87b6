// Rank 0 hands out the tasks from a thread of its own, so that it can work like any other rank.
#include <mpi.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "team.h"

namespace meniscus::cli {
namespace {

constexpr int leader = 0;
enum Tag : int { wantsTask, hasFinished };

class MpiTeam : public Team {
 public:
  MpiTeam() {
    int provided = 0;
    int isStarted = 0;  // By a Job.
    MPI_Initialized(&isStarted);
    if (isStarted == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    if (rank_ == leader) dispatcher_ = std::jthread([this](const std::stop_token& stop) { dispatch(stop); });
  }

  int size() const override { return size_; }
  bool isLeader() const override { return rank_ == leader; }

  int takeTask() override {
    if (isLeader()) return next_++;
    int task = 0;
    MPI_Send(&task, 1, MPI_INT, leader, wantsTask, MPI_COMM_WORLD);
    MPI_Recv(&task, 1, MPI_INT, leader, wantsTask, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return task;
  }

  int finish(int failures) override {
    if (isLeader()) {
      dispatcher_.join();
    } else {
      MPI_Send(&failures, 1, MPI_INT, leader, hasFinished, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return failures + failuresOfOthers_;
  }

 private:
  void dispatch(const std::stop_token& stop) {
    for (int working = size_ - 1; working > 0 && !stop.stop_requested();) {
      // A blocking receive would spin, and take a core from the work.
      int hasMessage = 0;
      MPI_Status message;
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &hasMessage, &message);
      if (hasMessage == 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        continue;
      }
      int number = 0;
      MPI_Recv(&number, 1, MPI_INT, message.MPI_SOURCE, message.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (message.MPI_TAG == hasFinished) {
        failuresOfOthers_ += number;
        --working;
      } else {
        number = next_++;
        MPI_Send(&number, 1, MPI_INT, message.MPI_SOURCE, wantsTask, MPI_COMM_WORLD);
      }
    }
  }

  int rank_ = 0;
  int size_ = 1;
  std::atomic<int> next_ = 0;
  int failuresOfOthers_ = 0;
  std::jthread dispatcher_;
};

}  // namespace

Team* meniscusJoinMpiTeam() { return new MpiTeam; }

}  // namespace meniscus::cli
