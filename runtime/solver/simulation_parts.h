// What a Simulation is made of, for its own source files.
#pragma once

#include "runtime/solver/events/chatter.h"
#include "runtime/solver/events/model_subject.h"
#include "runtime/solver/simulation.h"

namespace sheave::runtime {

struct Simulation::Parts {
  Parts(Engine& engine, SolverCounts& counts);

  ModelSystem system;
  Integrator integrator;
  ModelSubject subject;
  Lookout lookout;
  ChatterGuard guard;
};

}  // namespace sheave::runtime
