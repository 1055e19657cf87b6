#include "job.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "console.h"
#include "meniscus/error.h"
#include "team.h"

namespace meniscus::cli {

void runAsJob(const std::function<void(Communicator*)>& work, bool isTeamToFollow) {
  if (!isOneOfSeveral()) return work(nullptr);
  const std::unique_ptr<Job> job(
      reinterpret_cast<decltype(&meniscusJoinMpiJob)>(findInMpi("meniscusJoinMpiJob"))());
  requireAllJoined(job->size());

  std::string message;
  std::vector<std::uint32_t> statuses(job->size());
  muteNotes(job->rank() != 0);
  try {
    work(job.get());
  } catch (const std::exception& error) {
    message = messageOf(error);
    statuses[job->rank()] = dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
  muteNotes(false);

  // A rank that fails alone has left the others waiting for its part of a step.
  using namespace std::chrono_literals;
  if (!job->meet(statuses[job->rank()] != 0 ? 10s : std::chrono::seconds::max())) {
    printError(fmt::format("rank {}: {}", job->rank(), message));
    job->abort(int(statuses[job->rank()]));
  }
  job->allMax(statuses);
  const auto first = std::ranges::find_if(statuses, [](std::uint32_t status) { return status != 0; });
  if (first == statuses.end()) return isTeamToFollow ? void() : job->leave();

  // The launcher ends the job as soon as one rank exits, so the message comes first.
  if (first - statuses.begin() == job->rank()) printError(message);
  job->leave();
  throw ToldFailure{int(*first)};
}

}  // namespace meniscus::cli
