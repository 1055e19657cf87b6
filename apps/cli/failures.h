#pragma once

#include <exception>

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
      if (first_) {
        printError(error.what());
      } else {
        first_ = std::current_exception();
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
};

}  // namespace meniscus::cli
