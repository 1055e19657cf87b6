#include "bindings.h"

namespace meniscus::python {
namespace {

/// A class of errors.py. A message may quote a file's name, which need not be UTF-8.
py::object errorOf(const char* type, const std::exception& error) {
  const auto message = py::reinterpret_steal<py::object>(PyUnicode_DecodeFSDefault(error.what()));
  return py::module_::import("meniscus.errors").attr(type)(message);
}

py::object errorOf(const std::exception& error, const std::string& key) {
  py::object result = errorOf("SceneError", error);
  result.attr("key") = key;
  return result;
}

void raise(const py::object& error) { PyErr_SetObject(py::type::of(error).ptr(), error.ptr()); }

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const SceneFileError& error) {
    raise(errorOf(error, error.cause().key()));
  } catch (const SceneError& error) {
    raise(errorOf(error, error.key()));
  } catch (const StaleIdError& error) {
    raise(errorOf("StaleIdError", error));
  } catch (const BusyError& error) {
    raise(errorOf("BusyError", error));
  } catch (const InputError& error) {
    raise(errorOf("InputError", error));
  } catch (const DeviceError& error) {
    raise(errorOf("DeviceError", error));
  } catch (const SimulationError& error) {
    raise(errorOf("SimulationError", error));
  } catch (const OutputError& error) {
    raise(errorOf("OutputError", error));
  } catch (const Error& error) {
    raise(errorOf("Error", error));
  }
}

}  // namespace
}  // namespace meniscus::python

PYBIND11_MODULE(_core, module) {
  using namespace meniscus::python;
  module.attr("__version__") = MENISCUS_VERSION;
  py::register_local_exception_translator(translate);
  bindScene(module);
  bindWorld(module);
  bindPipes(module);
}
