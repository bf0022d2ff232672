// How generated functions call each other.
//
// A function takes the SheaveContext, the memory for its results, and its inputs: a simple one as a cell, a record by
// its address, an array by its address and sizes. It returns its first output if that is simple, and writes the others
// to the results, one after another. Arrays and Strings among them are in scratch memory, which the caller releases.
//
// A function value points to cells with the address of a function and then the bound inputs. That function takes those
// cells as one more, last, argument.
#pragma once

#include "compiler/codegen/emit/frame.h"

namespace sheave::codegen {

inline constexpr std::size_t kContextParameter = 0;
inline constexpr std::size_t kResultsParameter = 1;
inline constexpr std::size_t kFirstInputParameter = 2;

MachineType result_type(const MachineTypes& types, const ir::Function& function);
std::vector<MachineType> parameter_types(const MachineTypes& types, const ir::Function& function);
/// Whether its outputs may be in scratch memory.
bool leaves_scratch(const ir::Function& function);

/// In a function that is being written: its inputs, with the sizes that they were given.
std::vector<Value> received_inputs(Frame& frame, const ir::Function& function);
/// Writes the outputs to the results, and gives what is to be returned, or null.
Register pass_outputs(Frame& frame, const ir::Function& function, const std::vector<Value>& outputs);

/// These give all the outputs. Signals::pass_on comes first.
std::vector<Value> call(Frame& frame, const ir::Function& function, const std::vector<Value>& arguments);
std::vector<Value> invoke(Frame& frame, const Value& function, const std::vector<Value>& arguments);

/// An Op::Closure, given the values of the inputs that it binds.
Value closure(Frame& frame, const ir::Expr* expr, const std::vector<Value>& bound);

}  // namespace sheave::codegen
