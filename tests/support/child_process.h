#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace meniscus::test {

struct Outcome {
  int status = 0;  ///< Minus the signal, if one ended it.
  std::string out;
  std::string err;
};

/// A program in a process group of its own, as a terminal would start it.
class ChildProcess {
 public:
  explicit ChildProcess(std::vector<std::string> arguments) {
    std::vector<char*> argv(arguments.size() + 1, nullptr);
    for (std::size_t index = 0; index < arguments.size(); ++index) argv[index] = arguments[index].data();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(out_.get()), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(err_.get()), STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    running_ = posix_spawnp(&process_, argv[0], &files, &attributes, argv.data(), environ) == 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (!running_) throw std::runtime_error("cannot start " + arguments[0]);
  }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() {
    signalGroup(SIGKILL);
    reap(0);
  }

  bool isRunning() {
    reap(WNOHANG);
    return running_;
  }

  void signalGroup(int number) const {
    if (running_) kill(-process_, number);
  }

  Outcome wait() {
    reap(0);
    return {WIFSIGNALED(status_) ? -WTERMSIG(status_) : WEXITSTATUS(status_), contents(out_), contents(err_)};
  }

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  void reap(int options) {
    if (running_) running_ = waitpid(process_, &status_, options) == 0;
  }

  static std::string contents(const File& file) {
    std::fseek(file.get(), 0, SEEK_END);
    std::string text(std::ftell(file.get()), '\0');
    std::fseek(file.get(), 0, SEEK_SET);
    text.resize(std::fread(text.data(), 1, text.size(), file.get()));
    return text;
  }

  File out_{std::tmpfile(), std::fclose};
  File err_{std::tmpfile(), std::fclose};
  pid_t process_ = 0;
  int status_ = 0;
  bool running_ = false;
};

inline Outcome runProgram(std::vector<std::string> arguments) {
  return ChildProcess(std::move(arguments)).wait();
}

/// What ffprobe finds, as "width,height" for `entries` = "width,height", in ffprobe's own order.
inline std::string probeVideo(const std::string& file, const std::string& entries) {
  const Outcome probe = runProgram({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                                    "stream=" + entries, "-of", "csv=p=0", "file:" + file});
  return probe.err + probe.out.substr(0, probe.out.find('\n'));
}

}  // namespace meniscus::test
