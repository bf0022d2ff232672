within ModelicaServices.Types;
type SolverMethod = String "Name of the method that integrates a clocked partition";
