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
        firstMessage_ = lastMessage_;
      } else if (!isRepeat) {
        printError(lastMessage_);
      }
      return false;
    }
  }

  bool any() const { return first_ != nullptr; }
  const std::string& firstMessage() const { return firstMessage_; }
  void throwFirst() const {
    if (first_) std::rethrow_exception(first_);
  }

 private:
  std::exception_ptr first_;
  std::string firstMessage_;
  std::string lastMessage_;
};

}  // namespace meniscus::cli
