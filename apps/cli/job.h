// The processes of mpirun or srun, when they split one simulation.
#pragma once

#include <chrono>
#include <functional>

#include "meniscus/ranks.h"

namespace meniscus::cli {

class Job : public Communicator {
 public:
  /// Waits for every rank to call it, apart from all other calls. False if that takes more than `patience`.
  virtual bool meet(std::chrono::seconds patience) = 0;
  /// Ends every rank.
  [[noreturn]] virtual void abort(int status) = 0;
  /// Last of all, unless a Team follows.
  virtual void leave() = 0;
};

/// A failure that another rank has told the user of.
struct ToldFailure {
  int status;
};

/// Calls `work` with a communicator, or with null in a process that is alone. Only the first rank prints
/// meanwhile. If it fails on any rank it throws on all, or ends the job where the others do not stop.
void runAsJob(const std::function<void(Communicator*)>& work, bool isTeamToFollow);

/// In the MPI module.
extern "C" Job* meniscusJoinMpiJob();

}  // namespace meniscus::cli
