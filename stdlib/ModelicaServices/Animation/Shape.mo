within ModelicaServices.Animation;
model Shape "A shape that is not drawn"
  extends Modelica.Utilities.Internal.PartialModelicaServices.Animation.PartialShape;
end Shape;
