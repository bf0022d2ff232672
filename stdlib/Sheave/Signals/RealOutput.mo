within Sheave.Signals;
connector RealOutput = output Real "A signal that a component gives";
