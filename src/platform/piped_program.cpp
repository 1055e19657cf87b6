#include "platform/piped_program.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

namespace meniscus {
namespace {

/// Returns an errno value, or 0.
int spawn(pid_t& process, std::vector<std::string>& arguments, int input, int output) {
  std::vector<char*> argv(arguments.size() + 1, nullptr);
  for (std::size_t index = 0; index < arguments.size(); ++index) argv[index] = arguments[index].data();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&process, argv[0], &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

PipedProgram::PipedProgram(std::vector<std::string> arguments) : messages_(std::tmpfile(), std::fclose) {
  // A socket and not a pipe, because only send() can be told not to raise SIGPIPE.
  std::array<int, 2> ends{};
  if (!messages_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  const int error = spawn(process_, arguments, ends[0], fileno(messages_.get()));
  close(ends[0]);
  if (error != 0) {
    close(ends[1]);
    throw std::system_error(error, std::generic_category());
  }
  input_ = ends[1];
}

PipedProgram::~PipedProgram() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  closeAndWait();
}

bool PipedProgram::send(std::span<const std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(sent);
  }
  return true;
}

std::string PipedProgram::finish() {
  const int status = closeAndWait();

  // The first line has the cause; later ones are its consequences.
  std::array<char, 512> line{};
  if (std::fseek(messages_.get(), 0, SEEK_SET) == 0 &&
      std::fgets(line.data(), line.size(), messages_.get()) != nullptr) {
    const std::string message = line.data();
    return message.substr(0, message.find('\n'));
  }
  if (WIFSIGNALED(status)) return fmt::format("it was ended by signal {}", WTERMSIG(status));
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("its exit status was {}", WEXITSTATUS(status));
}

int PipedProgram::closeAndWait() {
  int status = 0;
  if (process_ == 0) return status;
  close(std::exchange(input_, -1));
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
  process_ = 0;
  return status;
}

}  // namespace meniscus
