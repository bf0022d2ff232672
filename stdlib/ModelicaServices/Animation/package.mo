within ModelicaServices;
package Animation "Shapes for 3-D animation, which Sheave accepts and does not draw"
end Animation;
