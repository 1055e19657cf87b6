#include "team.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "meniscus/error.h"
#include "platform/machine.h"
#include "platform/module.h"

namespace meniscus::cli {
namespace {

class Alone : public Team {
 public:
  int size() const override { return 1; }
  bool isLeader() const override { return true; }
  int takeTask() override { return next_++; }
  int finish(int failures) override { return failures; }

 private:
  int next_ = 0;
};

/// As Open MPI, MPICH and Slurm announce them. Starting MPI just to ask would take a second.
long processesLaunched() {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(variable)) return std::strtol(value, nullptr, 10);
  }
  return 1;
}

}  // namespace

bool isOneOfSeveral() { return processesLaunched() > 1; }

int localRank() {
  for (const char* variable : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
    if (const char* value = std::getenv(variable)) return int(std::strtol(value, nullptr, 10));
  }
  return 0;
}

int coresOfRank() {
  long onMachine = 1;
  for (const char* variable : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}) {
    if (const char* value = std::getenv(variable)) onMachine = std::max(std::strtol(value, nullptr, 10), 1L);
  }
  return int(std::clamp<long>(sysconf(_SC_NPROCESSORS_ONLN) / onMachine, 1, usableCores()));
}

void* findInMpi(const char* function) {
  const auto [found, problem] = findInModule("libmeniscus_mpi.so", function, ModuleScope::global);
  if (found != nullptr) return found;
  throw Error(fmt::format("sharing work among {} processes needs Meniscus built with MPI: {}",
                          processesLaunched(), problem));
}

void requireAllJoined(int joined) {
  if (joined == processesLaunched()) return;
  throw Error(
      fmt::format("{} processes were launched, but MPI joins {}; use the mpirun of the MPI that Meniscus was "
                  "built with, or srun --mpi=pmix",
                  processesLaunched(), joined));
}

std::unique_ptr<Team> joinTeam() {
  if (!isOneOfSeveral()) return std::make_unique<Alone>();
  std::unique_ptr<Team> team(
      reinterpret_cast<decltype(&meniscusJoinMpiTeam)>(findInMpi("meniscusJoinMpiTeam"))());
  requireAllJoined(team->size());
  return team;
}

}  // namespace meniscus::cli
