within ModelicaServices.System;
impure function exit "Stops the run with an error, since a model may not end the process that hosts it"
  extends Modelica.Utilities.Internal.PartialModelicaServices.System.exitBase;
algorithm
  assert(false, "the model called exit with status " + String(status));
end exit;
