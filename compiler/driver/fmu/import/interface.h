// What an importer needs of an FMU's modelDescription.xml, alike for FMI 2.0 and 3.0.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sheave::driver {

enum class FmuKind : std::uint8_t { ModelExchange, CoSimulation };

struct FmuVariable {
  /// In the order of stdlib/fmu-wrapper/Include/fmu_interface.h.
  enum class Type : std::uint8_t {
    Float32,
    Float64,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Boolean,
    String
  };
  enum class Role : std::uint8_t { Parameter, Input, Output };
  using Inputs = std::vector<std::size_t>;  ///< In FmuInterface::variables, in order.

  std::size_t count() const { return starts.size(); }

  std::string name, description, unit;
  std::uint32_t reference = 0;
  Type type = Type::Float64;
  Role role = Role::Parameter;
  bool is_continuous = false;
  std::vector<std::size_t> sizes;  ///< None for a scalar.
  std::vector<double> starts;      ///< Of each element, by rows. They are finite.
  std::string text;                ///< The start value of a String.
  /// Those that an output depends on while running, and during initialisation.
  Inputs inputs, initial_inputs;
};

struct FmuInterface {
  int version = 2;
  FmuKind kind = FmuKind::ModelExchange;
  std::string description, token;
  std::string binary;                         ///< Its path in the FMU.
  std::vector<std::string> fault_categories;  ///< Of its log.
  bool is_alone = false;                      ///< A process can have only one instance.
  bool completes_steps = true;
  std::optional<double> start_time, stop_time, tolerance, step;

  /// The start value of a state or an output, where that can be set, is a parameter here.
  std::vector<FmuVariable> variables;
  std::vector<std::string> omitted;  ///< Inputs, outputs and parameters that Modelica has no type for.
  std::vector<double> nominals;      ///< Of each state; zero if it has none.
  FmuVariable::Inputs state_inputs;  ///< Those that the states' first values depend on.
  std::size_t indicators = 0;
};

/// Without a `kind`, Model Exchange is taken if it is there. Throws an Error, whose text goes on from the FMU's name.
FmuInterface read_interface(std::string_view xml, std::optional<FmuKind> kind);

}  // namespace sheave::driver
