within Sheave;
package Units "Real types that carry an SI unit"
end Units;
