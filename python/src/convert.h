// Between C++ values and Python's. Arrays cross by the buffer protocol, so one build suits every NumPy, and
// always as copies, so none can dangle.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>

#include "meniscus/error.h"
#include "meniscus/vectors.h"

/// From any three numbers, and to a tuple.
template <>
struct pybind11::detail::type_caster<meniscus::Vec3> {
  PYBIND11_TYPE_CASTER(meniscus::Vec3, const_name("Vector"));

  bool load(handle source, bool convert) {
    make_caster<std::array<double, 3>> numbers;
    if (!numbers.load(source, convert)) return false;
    const auto [x, y, z] = cast_op<std::array<double, 3>&>(numbers);
    value = {x, y, z};
    return true;
  }
  static handle cast(const meniscus::Vec3& vector, return_value_policy, handle) {
    return pybind11::make_tuple(vector.x, vector.y, vector.z).release();
  }
};

namespace meniscus::python {

namespace py = pybind11;
using namespace py::literals;

inline py::object numpy(const char* name) { return py::module_::import("numpy").attr(name); }
/// A class of results.py.
inline py::object result(const char* name) { return py::module_::import("meniscus.results").attr(name); }

template <class Number>
py::object arrayOf(const Number* numbers, std::size_t count) {
  py::buffer array = numpy("empty")(count, py::format_descriptor<Number>::format());
  std::copy_n(numbers, count, static_cast<Number*>(array.request(true).ptr));
  return array;
}

template <class Number>
py::object arrayOf(const std::vector<Number>& numbers) {
  return arrayOf(numbers.data(), numbers.size());
}

template <class Number, std::size_t width>
py::object arrayOf(const std::vector<std::array<Number, width>>& rows) {
  return arrayOf(reinterpret_cast<const Number*>(rows.data()), rows.size() * width)
      .attr("reshape")(-1, width);
}

/// Gives an array's first axis the shape.
inline py::object unfolded(const py::object& array, const std::vector<py::ssize_t>& shape) {
  return array.attr("reshape")(py::tuple(py::cast(shape)) + array.attr("shape")[py::slice(1, 2, 1)]);
}

/// The numbers of anything like an array.
template <class Row>
struct Rows {
  std::vector<Row> rows;
  std::vector<py::ssize_t> shape;  ///< Without the last axis, which runs along a row.
};

template <class Row, class Number = Row::value_type>
Rows<Row> rowsOf(const py::handle& values, const std::string& name) {
  constexpr py::ssize_t width = sizeof(Row) / sizeof(Number);
  const py::buffer array = numpy("ascontiguousarray")(values, py::format_descriptor<Number>::format());
  const py::buffer_info numbers = array.request();
  if (numbers.shape.back() != width) {
    throw InputError(
        py::str("{} must have the shape (..., {}), not {}").format(name, width, array.attr("shape")));
  }
  const Row* first = static_cast<const Row*>(numbers.ptr);
  return {{first, first + numbers.size / width}, {numbers.shape.begin(), numbers.shape.end() - 1}};
}

template <class Work>
auto withoutGil(const Work& work) {
  const py::gil_scoped_release released;
  return work();
}

/// Runs Python's signal handlers, and throws what they raise.
inline void heedSignals() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

}  // namespace meniscus::python
