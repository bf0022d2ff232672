within ModelicaServices.Animation;
model Vector "A vector that is not drawn"
  extends Modelica.Utilities.Internal.PartialModelicaServices.Animation.PartialVector;
end Vector;
