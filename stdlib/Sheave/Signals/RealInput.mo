within Sheave.Signals;
connector RealInput = input Real "A signal that a component reads";
