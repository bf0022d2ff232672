#pragma once

#include "compiler/tables/slots.h"

namespace sheave::tables {

/// If a good share of an event's work is discrete, gives the description its parts and ladders, and the system a
/// routine for each part. The routines of events, and the tables of relations, samples and pre(), must be complete.
void divide_events(const Variables& variables, System& system);

}  // namespace sheave::tables
