// The processes that share one command's work: those of mpirun or srun, or else this one alone.
#pragma once

#include <memory>

namespace meniscus::cli {

class Team {
 public:
  virtual ~Team() = default;

  virtual int size() const = 0;
  virtual bool isLeader() const = 0;
  /// 0, 1, 2 and so on, each given to only one member: the first to ask.
  virtual int takeTask() = 0;
  /// Every member calls this once, last. The leader waits for the rest, and gets the sum of their failures.
  virtual int finish(int failures) = 0;
};

/// Whether this is one of several processes.
bool isOneOfSeveral();
/// This process's number among those launched on its machine.
int localRank();

/// Its share of the machine's cores, within those that it is bound to.
int coresOfRank();

/// Both throw Error.
void* findInMpi(const char* function);
void requireAllJoined(int joined);

/// Unless alone, only once in a program. Throws Error if there are other processes but no MPI to reach them.
std::unique_ptr<Team> joinTeam();

/// In the MPI module.
extern "C" Team* meniscusJoinMpiTeam();

}  // namespace meniscus::cli
