within ModelicaServices.Animation;
model Surface "A surface that is not drawn"
  extends Modelica.Utilities.Internal.PartialModelicaServices.Animation.PartialSurface;
end Surface;
