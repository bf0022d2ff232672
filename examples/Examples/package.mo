package Examples "Runnable models built from the Sheave library; each asserts values known from theory"
  import Sheave.Drives;
  import Sheave.Drives.Types.BeltType;
  import Sheave.Rotational;
  import Sheave.Signals;
  import Sheave.Translational;
end Examples;
