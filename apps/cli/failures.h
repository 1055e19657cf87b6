#pragma once

#include <exception>
#include <utility>

#include "console.h"

namespace meniscus::cli {

/// Lets a run go on to save what it has, and keeps the first failure for the end.
class Failures {
 public:
  template <class Work>
  bool attempt(const Work& work) {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      // A lost device fails every later attempt in the same way.
      const bool isRepeat = std::exchange(lastMessage_, messageOf(error)) == messageOf(error);
      if (!first_) {
        first_ = std::current_exception();
      } else if (!isRepeat) {
        printError(lastMessage_);
      }
      return false;
    }
  }

  bool any() const { return first_ != nullptr; }
  void throwFirst() const {
    if (first_) std::rethrow_exception(first_);
  }

 private:
  std::exception_ptr first_;
  std::string lastMessage_;
};

}  // namespace meniscus::cli
