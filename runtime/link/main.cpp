#include "runtime/model.h"
#include "runtime/run/run.h"

extern "C" const SheaveModel sheave_model;

int main(int argc, char** argv) { return sheave::runtime::simulator_main(sheave_model, argc, argv); }
